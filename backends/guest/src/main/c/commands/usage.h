/* What commands have used up. */
#pragma once

#include "system.h"

/* Finds the writable folders that are held in memory. A tmpfs caps its bytes, but not how many files it has. */
void usage_open(void);

/* Returns whether files were added past the limit since the last call. Far past it, ends the guest. */
bool usage_too_many_files(void);

/* Enforces --max-memory if a look is due. Returns when to call again while a command runs, at the latest as given. */
int64_t usage_watch_memory(int64_t latest);

/* Returns how many processes the memory limit has killed, or 0 if that cannot be told. */
int64_t usage_oom_kills(void);
