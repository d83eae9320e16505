#include "keeper.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "confinement/confine.h"
#include "layers/renames.h"
#include "options.h"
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
    if (job->has_terminal) must(ioctl(STDIN_FILENO, TIOCSCTTY, 0), "take the terminal");

    /* At the memory limit the kernel must pick a command, not the guest. Only a dumpable process may say so. */
    prctl(PR_SET_DUMPABLE, 1, 0, 0, 0);
    write_text("/proc/self/oom_score_adj", "1000");

    if (job->folder && chdir(job->folder) < 0) {
        fail(EXIT_CANNOT_RUN, "cannot start in %s: %s", job->folder, strerror(errno));
    }
    environ = job->environment;
    confine_and_execute(job->ruleset, job->argv);
}

/* Returns the next signal, or -1 if there was none. Answers the command's renames meanwhile. */
static int await_signal(int signals, int renames) {
    struct pollfd waits[] = {{signals, POLLIN, 0}, {renames, POLLIN, 0}};
    struct signalfd_siginfo received;
    poll(waits, COUNT(waits), -1);
    if (waits[0].revents && read(signals, &received, sizeof received) > 0) return (int)received.ssi_signo;
    if (waits[1].revents & POLLIN) renames_answer(renames);
    return -1;
}

void keep(const struct job *job, pid_t parent) {
    sigset_t awaited;
    sigemptyset(&awaited);
    const int signals[] = {SIGCHLD, SIGTERM, SIGINT, SIGHUP, SIGQUIT, KEEPER_INTERRUPT};
    for (size_t i = 0; i < COUNT(signals); i++) sigaddset(&awaited, signals[i]);
    sigprocmask(SIG_BLOCK, &awaited, NULL);

    /* This also fires when only the parent's spawning thread ends, so it merely wakes the loop below. */
    must(prctl(PR_SET_PDEATHSIG, SIGCHLD, 0, 0, 0), "watch the parent");
    bool adopts = tree_adopt(job->fence, note_exit);
    close_others(job->ruleset);
    int arriving = (int)must(signalfd(-1, &awaited, SFD_NONBLOCK | SFD_CLOEXEC), "watch signals");
    int renames = options.rebuilds_folders ? renames_intercept() : -1;

    command = fork();
    if (command < 0) fail(EXIT_CANNOT_RUN, "cannot start a process: %s", strerror(errno));
    if (command == 0) start(job);
    pid_t group = command;
    close(STDIN_FILENO); /* Or a writer would never learn that the command has closed it. */

    while (command && getppid() == parent) {
        int received = await_signal(arriving, renames);
        /* A command that has only just been forked has no group of its own yet. */
        if (received == KEEPER_INTERRUPT && kill(-group, SIGINT) < 0) kill(command, SIGINT);
        if (received < 0 || received == KEEPER_INTERRUPT) continue;
        if (received != SIGCHLD) break;
        tree_reap();
    }
    if (command || !adopts) kill(-group, SIGKILL); /* A head start where the tree has to be found by scanning. */
    tree_kill();
    _exit(command_status);
}
