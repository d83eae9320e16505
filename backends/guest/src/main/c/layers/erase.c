/* Removes a folder of layers that nothing uses, whatever its modes and depth, following no link. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "files/paths.h"
#include "modes.h"

#define ERASE "remove a layer"

enum { ALONE_MS = 100, HELPERS = 16, HELPERS_DEPTH = 64 };

/* Removes one helper's share of what is easy to reach. */
static void thin_out(int parent, const char *name, unsigned share, int depth) {
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    if (!folder) return;
    for (struct dirent *entry; (entry = readdir(folder));) {
        if (entry->d_type != DT_DIR) {
            if (entry->d_ino % HELPERS == share) unlinkat(fd, entry->d_name, 0);
        } else if (depth < HELPERS_DEPTH && !is_dots(entry->d_name)) {
            thin_out(fd, entry->d_name, share, depth + 1);
            unlinkat(fd, entry->d_name, AT_REMOVEDIR);
        }
    }
    closedir(folder);
}

/* A disk that is told of each freed block makes each removal wait for milliseconds, but takes many at once. */
static void call_helpers(const char *path) {
    for (unsigned share = 0; share < HELPERS; share++) {
        if (fork() != 0) continue;
        thin_out(AT_FDCWD, path, share, 0);
        _exit(0);
    }
    while (wait(NULL) > 0) continue;
}

/* Removes what it can of a folder's entries. Returns the first folder that is not empty, or -1 if nothing is left. */
static int clear(int pinned) {
    unlock(pinned, 0700);
    DIR *folder = fdopendir((int)must(openat(pinned, ".", O_RDONLY), ERASE));
    must(folder ? 0 : -1, ERASE);
    int inner = -1;
    for (struct dirent *entry; inner < 0 && (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (is_dots(name) || unlinkat(pinned, name, 0) == 0) continue;
        if (errno == EISDIR && unlinkat(pinned, name, AT_REMOVEDIR) == 0) continue;
        if (errno == ENOTEMPTY) inner = openat(pinned, name, O_PATH | O_DIRECTORY | O_NOFOLLOW);
        if (errno != ENOENT) must(inner, ERASE); /* The eraser of a JVM that was killed may still be at work. */
    }
    closedir(folder);
    return inner;
}

/* Returns false if it has run out of time. Going back by ".." takes one descriptor at any depth. */
static bool erase_by(const char *path, int64_t deadline) {
    int folder = open(path, O_PATH | O_DIRECTORY | O_NOFOLLOW);
    if (folder < 0 && errno == ENOENT) return true;
    must(folder, ERASE);
    for (long depth = 0; depth >= 0;) {
        if (now_ms() > deadline) return false;
        int inner = clear(folder);
        int next = inner >= 0 ? inner : (int)must(openat(folder, "..", O_PATH), ERASE);
        depth += inner >= 0 ? 1 : -1;
        close(folder);
        folder = next;
    }
    must(rmdir(path) < 0 && errno != ENOENT ? -1 : 0, ERASE);
    return true;
}

int erase(char **words) {
    if (!words[0]) fail(EXIT_GUEST_FAILED, "erase needs a folder");
    setsid(); /* Ctrl-C is often why the host is cleaning up. */
    if (!erase_by(words[0], now_ms() + ALONE_MS)) {
        call_helpers(words[0]);
        erase_by(words[0], NEVER);
    }
    return 0;
}
