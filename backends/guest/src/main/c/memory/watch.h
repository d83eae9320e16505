/* A memory limit where the kernel gives none. The supervisor must be pid 1, in an IPC namespace of the sandbox's own. */
#pragma once

#include "system.h"

/* Adds up the sandbox's memory and, past the limit, kills the command that holds most. Returns the ms until the next. */
int64_t memory_look(int64_t file_bytes);

/* Returns how many commands have been killed. */
int64_t memory_kills(void);
