/*
 * A pod's main process. The supervisor comes later, over an exec, and the pod must end with it however it dies: so the
 * supervisor connects to a socket here, and this process leaves when that connection closes.
 */
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "confinement/confine.h"
#include "modes.h"

enum { SUPERVISOR_DUE_MS = 300000 };

static const struct sockaddr_un ADDRESS = {AF_UNIX, "\0rivumi-hold"};

static void leave(int signal_number) {
    (void)signal_number;
    _exit(0);
}

static bool readable_by(int fd, int64_t deadline) {
    while (now_ms() < deadline) {
        if (poll(&(struct pollfd){fd, POLLIN, 0}, 1, ms_until(deadline)) > 0) return true;
    }
    return false;
}

int hold(char **words) {
    int64_t end = now_ms() + number(words[0]), due = now_ms() + SUPERVISOR_DUE_MS;
    confine_hide();
    confine_forget_variables();
    signal(SIGTERM, leave);   /* Pid 1 gets only the signals that it handles. */
    signal(SIGCHLD, SIG_IGN); /* The kernel then reaps orphans. */

    int listener = (int)must(socket(AF_UNIX, SOCK_STREAM, 0), "open a socket");
    must(bind(listener, (const struct sockaddr *)&ADDRESS, sizeof ADDRESS), "bind the supervisor's socket");
    must(listen(listener, 1), "listen for the supervisor");
    if (!readable_by(listener, due < end ? due : end)) return 0;
    int supervisor = (int)must(accept(listener, NULL, NULL), "accept the supervisor");
    close(listener);
    readable_by(supervisor, end);
    return 0;
}

void hold_attach(void) {
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (connect(fd, (const struct sockaddr *)&ADDRESS, sizeof ADDRESS) < 0) discard(&fd);
}
