/* The system-call filter. */
#pragma once

#include <stdbool.h>

/* Filters this process and all that it starts. Returns false if the kernel cannot. */
bool seccomp_apply(void);
