/*
 * Changes a folder of the host that holds a layer. A JVM cannot: it has no openat, tidies the targets of links, and
 * takes its names from the locale. The words are the folder, the user to act as or 0, and perhaps a folder to link from.
 *
 * Each step on standard input is a letter and three strings that end with NUL: a path from "/", a mode, and a detail.
 * No link is followed, and nothing is opened that exists already. LayerWriter.java is the other side.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files/paths.h"
#include "modes.h"

enum step {
    PUT_FILE = 'f',   /* The detail is its size, and its bytes follow. */
    PUT_LINK = 'l',   /* The detail is its target. */
    PUT_FOLDER = 'd', /* Or only sets its mode. */
    SHARE_FILE = 'h',
    REMOVE_FILE = 'r',
    REMOVE_FOLDER = 'x',
};

/* 2000-01-01, since a zip file holds no time before 1980. Cleaners of /tmp go by the other times, which stay recent. */
static const struct timespec TIMES[] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = 946684800}};

static uint8_t input[64 << 10];
static size_t input_start, input_end;

/* Returns how many bytes wait in the input, which is 0 only at its end. */
static size_t fill(void) {
    if (input_start == input_end) {
        input_start = 0;
        input_end = (size_t)must(read(STDIN_FILENO, input, sizeof input), "read a layer");
    }
    return input_end - input_start;
}

static void read_string(char string[PATH_MAX]) {
    for (size_t i = 0; i < PATH_MAX && fill() > 0; i++) {
        if (!(string[i] = (char)input[input_start++])) return;
    }
    fail(EXIT_GUEST_FAILED, "expected a whole step");
}

static int put_file(int folder, const char *name, mode_t mode, int64_t missing) {
    int fd = UNLOCKING(folder, openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    if (fd < 0) return -1;
    while (missing > 0) {
        size_t size = fill();
        if (size == 0) fail(EXIT_GUEST_FAILED, "expected a whole file");
        ssize_t written = write(fd, input + input_start, (int64_t)size < missing ? size : (size_t)missing);
        if (written < 0) return -1;
        input_start += (size_t)written;
        missing -= written;
    }
    return futimens(fd, TIMES) < 0 ? -1 : close(fd);
}

static int put_link(int folder, const char *name, const char *target) {
    if (UNLOCKING(folder, symlinkat(target, folder, name)) < 0) return -1;
    return UNLOCKING(folder, utimensat(folder, name, TIMES, AT_SYMLINK_NOFOLLOW));
}

static int put_folder(int folder, const char *name, mode_t mode) {
    if (UNLOCKING(folder, mkdirat(folder, name, mode)) == 0) return 0;
    int fd = errno == EEXIST ? UNLOCKING(folder, openat(folder, name, O_PATH | O_DIRECTORY | O_NOFOLLOW)) : -1;
    if (fd < 0) return -1;
    relock(fd, (int)mode);
    return close(fd);
}

static int take_step(enum step step, struct parent *own, struct parent *base, const char *path) {
    char mode_text[PATH_MAX], detail[PATH_MAX];
    read_string(mode_text);
    read_string(detail);
    mode_t mode = (mode_t)number(mode_text) & 0777;
    const char *name;
    int folder = parent_open(own, path, false, &name);
    if (folder < 0) return -1;
    switch (step) {
    case PUT_FILE:
        return put_file(folder, name, mode, number(detail));
    case PUT_LINK:
        return put_link(folder, name, detail);
    case PUT_FOLDER:
        return put_folder(folder, name, mode);
    case SHARE_FILE:
        if (parent_open(base, path, false, &name) < 0) return -1;
        return UNLOCKING(folder, linkat(base->fd, name, folder, name, 0));
    case REMOVE_FILE:
    case REMOVE_FOLDER:
        return UNLOCKING(folder, unlinkat(folder, name, step == REMOVE_FOLDER ? AT_REMOVEDIR : 0));
    }
    fail(EXIT_GUEST_FAILED, "unknown step");
}

static int open_layer(const char *path) {
    return (int)must(open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW), "open a layer's folder");
}

int lay_out(char **words) {
    if (!words[0] || !words[1]) fail(EXIT_GUEST_FAILED, "lay-out needs a folder and a user");
    setsid(); /* No Ctrl-C ahead of the host's clean-up. */
    uid_t user = (uid_t)number(words[1]);
    struct parent own = PARENT_BELOW(open_layer(words[0]));
    struct parent base = PARENT_BELOW(words[2] ? open_layer(words[2]) : own.root);
    /* The mode also drops an inherited set-group-id bit: a sandbox cannot change the files of another group. */
    must(fchown(own.root, user ? user : geteuid(), user ? user : getegid()), "hand over a layer's folder");
    must(fchmod(own.root, 0755), "hand over a layer's folder");
    if (user) become(user);
    umask(0);

    for (char path[PATH_MAX]; fill() > 0;) {
        enum step step = input[input_start++];
        read_string(path);
        if (take_step(step, &own, &base, path) < 0) fail(EXIT_GUEST_FAILED, "%s, at %s", strerror(errno), path);
    }
    return 0;
}
