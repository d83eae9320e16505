/* A process's descendants. The caller has blocked SIGCHLD. */
#pragma once

#include "system.h"

/* Told of each child that is reaped, with its wait status. */
typedef void (*tree_observer)(pid_t child, int status);

/* Makes orphaned descendants this process's children, and enters the fence so that one signal reaches them all. */
bool tree_adopt(int fence, tree_observer observer); /* False where the kernel has no subreapers. */

/* Reaps the children that have ended. Returns whether any remain. */
bool tree_reap(void);

/* Kills every descendant, and returns once the kernel says that no child is left. */
void tree_kill(void);

/* Turns a wait status into an exit status, as a shell does. */
int exit_status(int status);
