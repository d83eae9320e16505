#include "confine.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "landlock.h"
#include "options.h"
#include "seccomp.h"

static void lower_limit(int resource, rlim_t most) {
    struct rlimit limit;
    must(getrlimit(resource, &limit), "read a resource limit");
    if (most < limit.rlim_max) limit.rlim_max = most;
    limit.rlim_cur = limit.rlim_max;
    must(setrlimit(resource, &limit), "set a resource limit");
}

void confine_forget_variables(void) {
    for (char **variable = environ; *variable; variable++) memset(*variable, 0, strlen(*variable));
}

void confine_hide(void) {
    must(prctl(PR_SET_DUMPABLE, 0, 0, 0, 0), "become non-dumpable");
}

uint32_t confine_process(void) {
    if (options.user) become(options.user);
    confine_hide();
    lower_limit(RLIMIT_CORE, 0); /* A crashing agent must not leave its token in a core file. */
    must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "set no_new_privs");
    bool filtered = seccomp_apply();
    if (options.deny_ip || options.host_workspace) must(filtered ? 0 : -1, "apply the seccomp filter");
    return HAS_NO_NEW_PRIVILEGES | (filtered ? HAS_SECCOMP : 0) | (getuid() && geteuid() ? HAS_NON_ROOT : 0);
}

void confine_and_execute(int ruleset, char **argv) {
    landlock_enter(ruleset);
    if (options.max_processes) lower_limit(RLIMIT_NPROC, (rlim_t)options.max_processes);
    if (options.max_data) lower_limit(RLIMIT_DATA, (rlim_t)options.max_data);

    /* Blocked and ignored signals would outlive exec. */
    for (int signal_number = 1; signal_number < 32; signal_number++) signal(signal_number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);

    execvp(argv[0], argv);
    if (errno == ENOENT || errno == ENOTDIR) fail(EXIT_NOT_FOUND, "%s: not found in the sandbox", argv[0]);
    fail(EXIT_CANNOT_RUN, "%s: cannot be executed: %s", argv[0], strerror(errno));
}
