/* The process that stands between a command and whoever started it, and outlives all that the command starts. */
#pragma once

#include <signal.h>

#include "system.h"

/* Makes a keeper send SIGINT to its command's process group. */
enum { KEEPER_INTERRUPT = SIGUSR1 };

struct job {
    char **argv;
    char **environment;
    const char *folder;
    int fence;   /* The keeper's own ruleset. */
    int ruleset; /* The command's, nested in the keeper's so that the command cannot signal it. */
    bool has_terminal;
};

/*
 * Runs the job on this process's standard streams. When it exits, SIGTERM arrives or the parent dies, kills its whole
 * tree and exits with its status. So a keeper that exits, rather than being killed, has left nothing behind.
 */
_Noreturn void keep(const struct job *job, pid_t parent);
