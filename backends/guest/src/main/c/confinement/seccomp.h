/* The system-call filter. */
#pragma once

#include <stdbool.h>

/* Filters this process and all that it starts. Returns false if the kernel cannot. */
bool seccomp_apply(void);

/* Makes the renames of this process and all that it starts wait for a listener. Returns its descriptor, or -1. */
int seccomp_hold_renames(void);

/* Is renameat for the listener's own process, which must not wait for itself. */
int seccomp_rename_unheld(int from_folder, const char *from, int to_folder, const char *to);
