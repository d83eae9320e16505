/* Lets a launcher that is root hand its sandbox what the sandbox's user could not reach or read. */
#pragma once

#include "system.h"

enum ownership {
    AS_IT_IS,
    LEND_IF_POSSIBLE, /* Its owner's files appear as the user's. */
    LEND,             /* The same, or fail: what the user writes must belong to the owner. */
};

/* Adds a path, to appear as /dev/shm/N in a private mount namespace, N counting from 0. */
void share_add(const char *path, enum ownership ownership);

/* Mounts all that was added. Returns whether that took a private mount namespace. */
bool share_mount(uid_t user);

/* Once this process is the user: fails unless it can read all that was added. */
void share_check(void);
