/* What is taken from every command. */
#pragma once

#include "system.h"

/* What the guest could apply, as it reports it to the host. */
enum { HAS_NO_NEW_PRIVILEGES = 1, HAS_SECCOMP = 2, HAS_LANDLOCK = 4, HAS_NON_ROOT = 8 };

/* Hides this process's memory and descriptors from its user's other processes. */
void confine_hide(void);

/* Erases what the platform gave this process, which /proc would show in a child until it executes its program. */
void confine_forget_variables(void);

/* Applies what children inherit: the user, no_new_privs, no core files and seccomp. Returns HAS_ bits. */
uint32_t confine_process(void);

/* Enters the ruleset, sets the rlimits and becomes the program, or exits 126 or 127 as a shell does. */
_Noreturn void confine_and_execute(int ruleset, char **argv);
