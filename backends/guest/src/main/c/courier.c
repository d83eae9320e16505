/*
 * Carries a supervisor's stream where the host can only run commands and move files. The supervisor stays behind on
 * two FIFOs, and each later command moves one parcel between a FIFO and a file. The folder is below /var/tmp, where
 * commands may not write. They must not read the stream either: root keeps it to itself, and otherwise Landlock hides it.
 */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "confinement/landlock.h"
#include "modes.h"
#include "options.h"

enum { SANDBOX_USER = 1000, MOST_IN_PARCEL = 4 << 20, GATHER_MS = 20, GAP_MS = 2 };

static const char *const OWN_FOLDERS[] = {"/workspace", "/home/sandbox", "/run/rivumi"};

static char buffer[1 << 16];

static void write_all(int fd, ssize_t size) {
    for (ssize_t sent = 0; sent < size;) sent += must(write(fd, buffer + sent, (size_t)(size - sent)), "pass bytes on");
}

static void copy(int from, int to) {
    for (ssize_t size; (size = must(read(from, buffer, sizeof buffer), "read a file"));) write_all(to, size);
}

/* Open both ways, so that the supervisor sees no end between one parcel and the next. */
static int make_fifo(const char *name) {
    must(mkfifo(name, 0600), "make a FIFO");
    return (int)must(open(name, O_RDWR | O_CLOEXEC), "open a FIFO");
}

static void leave_root(void) {
    umask(022);
    mkdir("/home", 0755);
    mkdir("/run", 0755);
    for (size_t i = 0; i < COUNT(OWN_FOLDERS); i++) {
        mkdir(OWN_FOLDERS[i], 0700);
        must(chown(OWN_FOLDERS[i], SANDBOX_USER, SANDBOX_USER), "hand the sandbox its folders");
    }
    become(SANDBOX_USER);
}

static void hide_stream(const char *guest_path) {
    for (size_t i = 0; i < COUNT(OWN_FOLDERS); i++) {
        if (access(OWN_FOLDERS[i], W_OK) < 0) {
            fail(EXIT_GUEST_FAILED, "cannot write %s. Add it to the image, or run commands as root", OWN_FOLDERS[i]);
        }
    }
    char real[PATH_MAX];
    if (!realpath("/var/tmp", real) || strcmp(real, "/var/tmp")) {
        fail(EXIT_GUEST_FAILED, "/var/tmp is a link, so the service must run commands as root");
    }
    int ruleset = landlock_hide_var_tmp(guest_path);
    if (ruleset < 0) fail(EXIT_GUEST_FAILED, "this kernel has no Landlock, so the service must run commands as root");
    must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "set no_new_privs");
    landlock_enter(ruleset);
}

static int start(char *guest_path) {
    int streams[] = {make_fifo("in"), make_fifo("out"),
                     (int)must(open("errors", O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), "make a file")};
    if (geteuid() == 0) {
        leave_root();
    } else {
        hide_stream(guest_path);
    }
    must(chdir("/"), "leave the stream's folder");
    /* The service may end the command's process group as soon as the command ends. */
    int detached[2];
    must(pipe2(detached, O_CLOEXEC), "make a pipe");
    if (must(fork(), "start the supervisor") > 0) {
        close(detached[1]);
        must(read(detached[0], buffer, 1), "wait for the supervisor");
        return puts("courier 0") < 0;
    }
    setsid();
    signal(SIGINT, SIG_DFL);
    signal(SIGQUIT, SIG_DFL);
    for (int fd = 0; fd < 3; fd++) must(dup2(streams[fd], fd), "set up the stream");
    close_others(-1);
    must(execve(guest_path, (char *[]){guest_path, "serve", NULL}, (char *[]){NULL}), "start the supervisor");
    return EXIT_GUEST_FAILED;
}

static _Noreturn void report_end(void) {
    copy((int)must(open("errors", O_RDONLY), "read the supervisor's errors"), STDERR_FILENO);
    fail(EXIT_GUEST_FAILED, "the supervisor has exited");
}

/* The parcel is removed first, so a service that repeats the command fails it instead of sending the bytes twice. */
static int give(const char *parcel) {
    int from = (int)must(open(parcel, O_RDONLY), "open the uploaded file");
    must(unlink(parcel), "remove the uploaded file");
    int to = open("in", O_WRONLY | O_NONBLOCK);
    if (to < 0) report_end();
    must(fcntl(to, F_SETFL, 0), "set up the stream");
    copy(from, to);
    return puts("courier 0") < 0;
}

/* Sleeps until the supervisor says something, and prints the size of the parcel that holds it. */
static int take(const char *parcel, const char *previous, int64_t wait_ms) {
    unlink(previous);
    int to = (int)must(open(parcel, O_WRONLY | O_CREAT | O_EXCL, 0600), "make a file to download");
    int from = (int)must(open("out", O_RDONLY | O_NONBLOCK), "open the stream");
    long total = 0;
    for (int64_t until = now_ms() + wait_ms; total + (long)sizeof buffer <= MOST_IN_PARCEL && now_ms() < until;) {
        ssize_t size = read(from, buffer, sizeof buffer);
        if (size > 0) {
            if (total == 0) until = now_ms() + GATHER_MS;
            write_all(to, size);
            total += size;
        } else if (size == 0 || errno != EAGAIN) {
            if (total == 0) report_end();
            break;
        } else if (poll(&(struct pollfd){from, POLLIN, 0}, 1, total ? GAP_MS : ms_until(until)) == 0) {
            break;
        }
    }
    return printf("courier %ld\n", total) < 0;
}

int courier(char *guest_path, char **words) {
    size_t count = 0;
    while (words[count]) count++;
    if (count >= 2) must(chdir(words[0]), "enter the stream's folder");
    if (count == 2 && !strcmp(words[1], "start")) return start(guest_path);
    if (count == 3 && !strcmp(words[1], "give")) return give(words[2]);
    if (count == 5 && !strcmp(words[1], "take")) return take(words[2], words[3], number(words[4]));
    fail(EXIT_GUEST_FAILED, "expected a folder, and start, give or take");
}
