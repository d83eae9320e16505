#include "tree.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "confinement/landlock.h"

enum { MAX_ANCESTORS = 4096 };

static tree_observer observe;
static bool reaches_only_descendants;

bool tree_adopt(int fence, tree_observer observer) {
    bool subreaper = prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0;
    /* Older gVisor has no subreapers. Orphans then go to pid 1, which will do if that is the supervisor. */
    must(subreaper || getpid() == 1 || getppid() == 1 ? 0 : -1, "become a subreaper");
    signal(SIGCHLD, SIG_DFL);
    observe = observer;
    reaches_only_descendants = landlock_enter(fence) || getpid() == 1;
    return subreaper;
}

bool tree_reap(void) {
    int status;
    pid_t child;
    while ((child = waitpid(-1, &status, WNOHANG | __WALL)) > 0) observe(child, status);
    return child == 0;
}

static pid_t parent_of(pid_t pid) {
    char text[256];
    snprintf(text, sizeof text, "/proc/%d/stat", pid);
    int fd = open(text, O_RDONLY | O_CLOEXEC);
    ssize_t size = fd < 0 ? -1 : read(fd, text, sizeof text - 1);
    discard(&fd);
    if (size <= 0) return 0;
    text[size] = '\0';
    const char *name_end = strrchr(text, ')'); /* "pid (name) S ppid", and a name may hold anything. */
    return name_end && strlen(name_end) > 4 ? atoi(name_end + 4) : 0;
}

static bool is_descendant(pid_t pid, pid_t self) {
    for (int i = 0; i < MAX_ANCESTORS && pid > 1; i++) {
        pid = parent_of(pid);
        if (pid == self) return true;
    }
    return false;
}

/* Killing only children would never catch up with a loop that keeps forking. */
static void kill_by_scanning(void) {
    DIR *processes = opendir("/proc");
    if (!processes) return;
    pid_t self = getpid();
    for (struct dirent *entry; (entry = readdir(processes));) {
        pid_t pid = atoi(entry->d_name);
        if (pid > 1 && is_descendant(pid, self)) kill(pid, SIGKILL);
    }
    closedir(processes);
}

void tree_kill(void) {
    sigset_t child_ended;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    while (tree_reap()) {
        if (reaches_only_descendants) {
            kill(-1, SIGKILL);
        } else {
            kill_by_scanning();
        }
        sigtimedwait(&child_ended, NULL, &(struct timespec){.tv_nsec = 2000000});
    }
}

int exit_status(int status) {
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
