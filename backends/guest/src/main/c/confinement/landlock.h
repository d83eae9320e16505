/* As much of Landlock as the kernel has. A ruleset is a descriptor, or -1 where there is no Landlock. */
#pragma once

#include <stdbool.h>

/* Returns a ruleset that forbids no file, for a domain that only keeps its processes away from those outside. */
int landlock_fence(void);

/* Returns a ruleset for a fence inside which only the writable folders can be changed. */
int landlock_files(void);

/* Returns a ruleset for a fence inside which no file below /var/tmp can be read but this one. */
int landlock_hide_var_tmp(const char *exception);

/* Enters a new domain, nested in the current one. Returns whether signals cannot leave it. */
bool landlock_enter(int ruleset);
