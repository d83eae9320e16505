/*
 * What a JVM cannot do between fork and exec, and a chain of setsid, sh and setpriv would do slowly. The options, then
 * "--" and the program:
 *
 *   --join FILE           join a cgroup by writing to its tasks or cgroup.procs
 *   --open FILE           pass the file as the next descriptor, counting from the one after the overlay's
 *   --text TEXT           pass the text as the next descriptor
 *   --user ID             stop being root
 *   --share PATH, --lend PATH, --lend-writable PATH   see share.h
 *   --overlay PATH, --tracked-overlay PATH, --overlay-size BYTES   see layers/overlay.h
 */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "layers/overlay.h"
#include "modes.h"
#include "share.h"

static void pass(int fd) {
    static int next = LOWER_DESCRIPTOR + 1;
    must(dup2(fd, next++), "pass a file to the sandbox");
    close(fd);
}

static void pass_text(const char *text) {
    int fd = (int)must(memfd_create("text", 0), "create a file in memory");
    must(pwrite(fd, text, strlen(text), 0), "write a file in memory");
    pass(fd);
}

int launch(char **words) {
    setsid(); /* No terminal to type into, and no Ctrl-C ahead of the host's clean-up. */
    close_others(-1);
    uid_t user = 0;
    int64_t overlay_size = 1;
    for (; words[0] && words[1] && strcmp(words[0], "--"); words += 2) {
        const char *name = words[0], *value = words[1];
        if (!strcmp(name, "--join")) {
            must(write_text(value, "0"), "join a cgroup");
        } else if (!strcmp(name, "--open")) {
            pass((int)must(open(value, O_RDONLY), "open a file for the sandbox"));
        } else if (!strcmp(name, "--text")) {
            pass_text(value);
        } else if (!strcmp(name, "--user")) {
            user = (uid_t)number(value);
        } else if (!strcmp(name, "--share")) {
            share_add(value, AS_IT_IS);
        } else if (!strcmp(name, "--lend")) {
            share_add(value, LEND_IF_POSSIBLE);
        } else if (!strcmp(name, "--lend-writable")) {
            share_add(value, LEND);
        } else if (!strcmp(name, "--overlay")) {
            overlay_add(value, false);
        } else if (!strcmp(name, "--tracked-overlay")) {
            overlay_add(value, true);
        } else if (!strcmp(name, "--overlay-size")) {
            overlay_size = number(value);
        } else {
            fail(EXIT_GUEST_FAILED, "unknown option %s", name);
        }
    }
    if (!words[0] || !words[1]) fail(EXIT_GUEST_FAILED, "launch needs a program");
    bool has_namespace = share_mount(user);
    overlay_mount(overlay_size, user, has_namespace);
    if (user) become(user);
    share_check();
    execv(words[1], words + 1);
    fail(EXIT_CANNOT_RUN, "cannot execute %s: %s", words[1], strerror(errno));
}
