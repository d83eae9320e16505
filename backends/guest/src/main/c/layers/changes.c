/*
 * Any change to an entry, or below it, first gives it a place in the upper folder. Only that place's absence counts:
 * what is in the upper folder, attributes included, is a command's work and is never interpreted. An entry with no place
 * there is the layer's, but from another path if a folder above it was renamed. So it must also be the same inode.
 */
#include "changes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>

#include "files/paths.h"
#include "options.h"

static int open_below(int root, const char *path) {
    char inside[PATH_MAX + 2];
    const char *name;
    struct parent twin = PARENT_BELOW(root);
    snprintf(inside, sizeof inside, "%s/", path);
    return parent_open(&twin, inside, false, &name);
}

struct twins changes_open(const char *path, int folder) {
    const char *workspace = WRITABLE_FOLDERS[0];
    size_t length = strlen(workspace);
    struct stat root, status;
    if (options.upper < 0 || options.lower < 0 || strncmp(path, workspace, length)) return NO_TWINS;
    /* Neither layer knows what is in a mount. */
    if (stat(workspace, &root) < 0 || fstat(folder, &status) < 0 || status.st_dev != root.st_dev) return NO_TWINS;
    return (struct twins){open_below(options.upper, path + length), open_below(options.lower, path + length)};
}

bool changes_vouch(struct twins twins, const struct dirent *entry, const struct stat *status) {
    struct stat twin;
    if (twins.upper < 0 || twins.lower < 0) return false;
    if (fstatat(twins.upper, entry->d_name, &twin, AT_SYMLINK_NOFOLLOW) == 0 || errno != ENOENT) return false;
    /* A listing passes the layer's own number on, while stat makes one up for a folder. */
    return fstatat(twins.lower, entry->d_name, &twin, AT_SYMLINK_NOFOLLOW) == 0 && twin.st_ino == entry->d_ino &&
           twin.st_mode == status->st_mode && nanoseconds(twin.st_ctim) == nanoseconds(status->st_ctim);
}

void changes_close(struct twins *twins) {
    discard(&twins->upper);
    discard(&twins->lower);
}
