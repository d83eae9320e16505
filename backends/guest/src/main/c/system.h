/* Small helpers over the C library and the kernel. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Exit statuses, as env and timeout use them. */
enum { EXIT_GUEST_FAILED = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_KILLED = 137 };

/* Calls from 424 on have one number on every architecture, and older C libraries do not name them. */
enum {
    NR_IO_URING_SETUP = 425,
    NR_IO_URING_ENTER = 426,
    NR_IO_URING_REGISTER = 427,
    NR_OPEN_TREE = 428,
    NR_MOVE_MOUNT = 429,
    NR_FSOPEN = 430,
    NR_FSCONFIG = 431,
    NR_FSMOUNT = 432,
    NR_FSPICK = 433,
    NR_CLONE3 = 435,
    NR_CLOSE_RANGE = 436,
    NR_OPENAT2 = 437,
    NR_PIDFD_GETFD = 438,
    NR_PROCESS_MADVISE = 440,
    NR_MOUNT_SETATTR = 442,
    NR_QUOTACTL_FD = 443,
    NR_LANDLOCK_CREATE_RULESET = 444,
    NR_LANDLOCK_ADD_RULE = 445,
    NR_LANDLOCK_RESTRICT_SELF = 446,
    NR_MEMFD_SECRET = 447,
    NR_FCHMODAT2 = 452,
    NR_OPEN_TREE_ATTR = 467,
};

/* What kcmp is asked. */
enum { COMPARE_MEMORY = 1 };

#define NEVER INT64_MAX

/* Prints one line on standard error and exits with the status. */
_Noreturn void fail(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Returns the result of a call that must work; if it is negative, fails saying what could not be done. */
long must(long result, const char *action);

int64_t now_ms(void);

int64_t nanoseconds(struct timespec time);

/* Returns the time left as a timeout for poll. */
int ms_until(int64_t deadline);

/* Parses a decimal number that is not negative, or fails. */
int64_t number(const char *text);

/* Returns zeroed memory, or fails. */
void *allocate(size_t size);

/* Returns memory that no child inherits, for bytes of the stream: they may be secrets. */
uint8_t *allocate_private(size_t size);

/* Writes text to an existing file. Returns 0, or -1 with errno. */
int write_text(const char *path, const char *text);

/* Closes the descriptor if it is open and marks it closed, keeping errno. */
void discard(int *fd);

/* Closes every descriptor above standard error except one, which may be -1. */
void close_others(int kept);

/* Switches from root to an id, used for both user and group, or fails. */
void become(uid_t id);
