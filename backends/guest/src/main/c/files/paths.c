#include "paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIN = O_PATH | O_NOFOLLOW | O_CLOEXEC, READ = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC };

/* Names the very file that a descriptor holds, so that a command cannot swap a link in. */
static const char *path_of(int fd) {
    static char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    return path;
}

bool is_dots(const char *name) {
    return !strcmp(name, ".") || !strcmp(name, "..");
}

int name_stand_in(char name[STAND_IN_SIZE]) {
    unsigned long long random = 0;
    if (getrandom(&random, sizeof random, 0) < 0) return -1;
    return snprintf(name, STAND_IN_SIZE, ".rivumi-%llx", random);
}

int unlock(int fd, mode_t bits) {
    int error = errno;
    struct stat status;
    bool changed = fstat(fd, &status) == 0 && (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) &&
                   (status.st_mode & bits) != bits && chmod(path_of(fd), (status.st_mode & 07777) | bits) == 0;
    errno = error;
    return changed ? (int)(status.st_mode & 07777) : -1;
}

void relock(int fd, int mode) {
    int error = errno;
    if (mode >= 0) chmod(path_of(fd), (mode_t)mode);
    errno = error;
}

static int enter(int folder, const char *name, bool create) {
    int fd = UNLOCKING(folder, openat(folder, name, PIN | O_DIRECTORY));
    if (fd >= 0 || errno != ENOENT || !create) return fd;
    if (UNLOCKING(folder, mkdirat(folder, name, 0755)) < 0 && errno != EEXIST) return -1;
    return enter(folder, name, false);
}

int parent_open(struct parent *parent, const char *path, bool create, const char **name) {
    const char *last_slash = strrchr(path, '/');
    size_t length = last_slash ? (size_t)(last_slash - path) : PATH_MAX;
    if (length >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return -1;
    }
    *name = last_slash[1] ? last_slash + 1 : ".";
    size_t known = strlen(parent->path);
    if (parent->fd < 0 || known > length || memcmp(parent->path, path, known) || path[known] != '/') {
        discard(&parent->fd);
        parent->fd = parent->root < 0 ? open("/", PIN) : fcntl(parent->root, F_DUPFD_CLOEXEC, 0);
        known = 0;
    }

    memcpy(parent->path, path, length);
    parent->path[length] = '\0';
    char parts[PATH_MAX], *rest;
    int fd = parent->fd;
    strcpy(parts, parent->path + known);
    for (char *part = strtok_r(parts, "/", &rest); part && fd >= 0; part = strtok_r(NULL, "/", &rest)) {
        int inner = enter(fd, part, create);
        discard(&fd);
        fd = inner;
    }
    return parent->fd = fd;
}

int open_to_read(int folder, const char *name) {
    int fd = openat(folder, name, READ | O_NOFOLLOW);
    if (fd >= 0 || errno != EACCES) return fd;

    int pinned = UNLOCKING(folder, openat(folder, name, PIN));
    if (pinned < 0) return -1;
    int mode = unlock(pinned, 0400);
    fd = open(path_of(pinned), READ); /* A pinned link gives ELOOP. */
    relock(pinned, mode);
    discard(&pinned);
    return fd;
}
