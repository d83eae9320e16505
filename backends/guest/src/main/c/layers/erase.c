/* Removes a folder of layers that nothing uses, whatever its modes and depth, following no link. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "modes.h"
#include "paths.h"

#define ERASE "remove a layer"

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
        must(errno == ENOTEMPTY ? 0 : -1, ERASE);
        inner = (int)must(openat(pinned, name, O_PATH | O_DIRECTORY | O_NOFOLLOW), ERASE);
    }
    closedir(folder);
    return inner;
}

int erase(char **words) {
    if (!words[0]) fail(EXIT_GUEST_FAILED, "erase needs a folder");
    setsid(); /* Ctrl-C is often why the host is cleaning up. */
    int folder = open(words[0], O_PATH | O_DIRECTORY | O_NOFOLLOW);
    if (folder < 0 && errno == ENOENT) return 0;
    must(folder, ERASE);
    /* Going back by ".." takes one descriptor at any depth. */
    for (long depth = 0; depth >= 0;) {
        int inner = clear(folder);
        int next = inner >= 0 ? inner : (int)must(openat(folder, "..", O_PATH), ERASE);
        depth += inner >= 0 ? 1 : -1;
        close(folder);
        folder = next;
    }
    return (int)must(rmdir(words[0]), ERASE);
}
