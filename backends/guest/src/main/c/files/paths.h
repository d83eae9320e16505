/*
 * Reaches files by absolute path without following a link, whatever modes a command gave them. Functions that can fail
 * return -1 with errno.
 */
#pragma once

#include <limits.h>

#include "system.h"

/* The folder of the last path resolved, since files come folder by folder. Starts as NO_PARENT. */
struct parent {
    int root; /* The folder that stands for "/", or -1 for the real one. */
    int fd;
    char path[PATH_MAX];
};
#define PARENT_BELOW(folder) ((struct parent){.root = (folder), .fd = -1})
#define NO_PARENT PARENT_BELOW(-1)

/* Opens the folder that holds the path as parent->fd, making it if asked, and points *name at the last part. */
int parent_open(struct parent *parent, const char *path, bool create, const char **name);

/* Opens a regular file or a folder for reading, and never waits. */
int open_to_read(int folder, const char *name);

/* Returns whether a name is "." or "..". */
bool is_dots(const char *name);

/* Makes up a name for something that will take another's place. */
enum { STAND_IN_SIZE = 32 };
int name_stand_in(char name[STAND_IN_SIZE]);

/* Gives the owner permission bits that the file lacks. Returns the mode to hand to relock, or -1 if nothing changed. */
int unlock(int fd, mode_t bits);

/* Puts the mode back, keeping errno. */
void relock(int fd, int mode);

/* Makes a call in a folder, and once more with the folder unlocked if permission was denied. */
#define UNLOCKING(folder, call)                                                \
    ({                                                                         \
        int result_ = (call);                                                  \
        int mode_ = result_ < 0 && errno == EACCES ? unlock(folder, 0700) : -1; \
        if (mode_ >= 0) result_ = (call);                                      \
        relock(folder, mode_);                                                 \
        result_;                                                               \
    })
