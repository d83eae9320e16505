/*
 * Any change to an entry, or below it, first gives it a place in the upper folder. Only that place's absence counts:
 * what is in the upper folder, attributes included, is a command's work and is never interpreted.
 */
#include "changes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "options.h"
#include "paths.h"

int changes_open(const char *path, int folder) {
    const char *workspace = WRITABLE_FOLDERS[0];
    size_t length = strlen(workspace);
    struct stat root, status;
    if (options.upper < 0 || strncmp(path, workspace, length) || stat(workspace, &root) < 0) return -1;
    /* The upper folder knows nothing of what is in a mount. */
    if (fstat(folder, &status) < 0 || status.st_dev != root.st_dev) return -1;

    char inside[PATH_MAX + 2];
    const char *name;
    struct parent twin = PARENT_BELOW(options.upper);
    snprintf(inside, sizeof inside, "%s/", path + length);
    return parent_open(&twin, inside, false, &name);
}

bool changes_lack(int twin, const char *name) {
    struct stat status;
    return twin >= 0 && fstatat(twin, name, &status, AT_SYMLINK_NOFOLLOW) < 0 && errno == ENOENT;
}
