/*
 * Reaches files by absolute path without following a link, whatever modes a command gave them. Functions that can fail
 * return -1 with errno.
 */
#pragma once

#include <limits.h>

#include "system.h"

/* The folder of the last path resolved, since files come folder by folder. Starts as NO_PARENT. */
struct parent {
    int fd;
    char path[PATH_MAX];
};
#define NO_PARENT ((struct parent){.fd = -1})

/* Opens the folder that holds the path as parent->fd, making it if asked, and points *name at the last part. */
int parent_open(struct parent *parent, const char *path, bool create, const char **name);

/* Opens a regular file or a folder for reading, and never waits. */
int open_to_read(int folder, const char *name);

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
