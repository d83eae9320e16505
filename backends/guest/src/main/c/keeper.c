#include "keeper.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "confine.h"
#include "tree.h"

static pid_t command;
static int command_status = -1;

static void note_exit(pid_t child, int status) {
    if (child != command) return;
    command_status = exit_status(status);
    command = 0;
}

static _Noreturn void start(const struct job *job) {
    setsid(); /* Or `kill 0` would reach the keeper. */

    /* At the memory limit the kernel must pick a command, not the guest. Only a dumpable process may say so. */
    prctl(PR_SET_DUMPABLE, 1, 0, 0, 0);
    write_text("/proc/self/oom_score_adj", "1000");

    if (job->folder && chdir(job->folder) < 0) {
        fail(EXIT_CANNOT_RUN, "cannot start in %s: %s", job->folder, strerror(errno));
    }
    environ = job->environment;
    confine_and_execute(job->ruleset, job->argv);
}

void keep(const struct job *job, pid_t parent) {
    sigset_t awaited;
    sigemptyset(&awaited);
    const int signals[] = {SIGCHLD, SIGTERM, SIGINT, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < COUNT(signals); i++) sigaddset(&awaited, signals[i]);
    sigprocmask(SIG_BLOCK, &awaited, NULL);

    /* This also fires when only the parent's spawning thread ends, so it merely wakes the loop below. */
    must(prctl(PR_SET_PDEATHSIG, SIGCHLD, 0, 0, 0), "watch the parent");
    bool adopts = tree_adopt(job->fence, note_exit);
    close_others(job->ruleset);

    command = fork();
    if (command < 0) fail(EXIT_CANNOT_RUN, "cannot start a process: %s", strerror(errno));
    if (command == 0) start(job);
    pid_t group = command;

    while (command && getppid() == parent) {
        int received = sigwaitinfo(&awaited, NULL);
        if (received > 0 && received != SIGCHLD) break;
        tree_reap();
    }
    if (command || !adopts) kill(-group, SIGKILL); /* A head start where the tree has to be found by scanning. */
    tree_kill();
    _exit(command_status);
}
