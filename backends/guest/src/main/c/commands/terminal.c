#include "terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

int terminal_open(int *ours, int *theirs) {
    char path[32];
    *theirs = -1;
    *ours = open("/dev/ptmx", O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (*ours >= 0 && unlockpt(*ours) == 0 && ptsname_r(*ours, path, sizeof path) == 0) {
        *theirs = open(path, O_RDWR | O_NOCTTY | O_CLOEXEC);
    }
    if (*theirs >= 0) return 0;
    discard(ours);
    return errno == ENOENT || errno == ENODEV || errno == EACCES ? ENOTTY : errno;
}

void terminal_resize(int ours, const char *columns, const char *rows) {
    struct winsize size = {.ws_row = (unsigned short)number(rows), .ws_col = (unsigned short)number(columns)};
    ioctl(ours, TIOCSWINSZ, &size);
}

bool terminal_interrupt(int ours) {
    pid_t foreground = tcgetpgrp(ours);
    return foreground > 1 && kill(-foreground, SIGINT) == 0;
}

void terminal_type_end(int ours) {
    if (write(ours, "\4", 1) < 0) return; /* It is full, so there is plenty to read. */
}
