#include "rebuild.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "confinement/seccomp.h"
#include "files/paths.h"
#include "options.h"

enum { PIN_FOLDER = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC };

/* Acts on an entry, with a context. Returns 0, or -1 with errno. */
typedef int (*visitor)(int folder, const char *name, void *context);

struct copying {
    bool (*wanted)(void);
    int64_t block_size, free_blocks;
};

/* Visits a folder's entries, whatever its mode, until a visit fails. */
static int visit_all(int parent, const char *name, visitor visit, void *context) {
    int pinned = openat(parent, name, PIN_FOLDER);
    if (pinned < 0) return -1;
    int mode = unlock(pinned, 0700), fd = openat(pinned, ".", O_RDONLY | O_CLOEXEC);
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    int result = folder ? 0 : -1;
    for (struct dirent *entry; result == 0 && (entry = readdir(folder));) {
        if (!is_dots(entry->d_name)) result = visit(fd, entry->d_name, context);
    }
    int error = errno;
    if (folder) closedir(folder);
    relock(pinned, mode);
    close(pinned);
    errno = error;
    return result;
}

/* Any change of attributes copies an entry up, even this one, which changes none. It fails on a read-only mount. */
static int touch(int folder, const char *name) {
    return fchownat(folder, name, (uid_t)-1, (gid_t)-1, AT_SYMLINK_NOFOLLOW);
}

/* An overlay gives a folder that is in both layers one link, and the upper layer's tmpfs gives at least two. */
static bool is_lower_folder(int folder, const char *name) {
    struct stat status;
    return fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISDIR(status.st_mode) &&
           touch(folder, name) == 0 && fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && status.st_nlink == 1;
}

/* Nothing that was copied up can be given back, so a folder that cannot fit must not fill the disk in trying. */
static int reserve(int folder, const char *name, void *context) {
    struct copying *copying = context;
    struct stat status;
    if (is_lower_folder(folder, name)) return visit_all(folder, name, reserve, context);
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) < 0) return -1;
    if (S_ISREG(status.st_mode) && nanoseconds(status.st_ctim) < options.layered_at) {
        copying->free_blocks -= (status.st_size + copying->block_size - 1) / copying->block_size;
    }
    errno = ENOSPC;
    return copying->free_blocks < 0 ? -1 : 0;
}

static int copy_up(int folder, const char *name, void *context) {
    struct copying *copying = context;
    struct stat status;
    errno = EINTR;
    if (!copying->wanted() || fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) < 0) return -1;
    if (is_lower_folder(folder, name)) return visit_all(folder, name, copy_up, context);
    return status.st_mode & (S_ISUID | S_ISGID) ? 0 : touch(folder, name); /* No layer has these; touch clears them. */
}

static int move_into(int folder, const char *name, void *destination) {
    int inner = openat(folder, name, PIN_FOLDER), mode = unlock(inner, 0200); /* A folder's ".." is rewritten. */
    int result = seccomp_rename_unheld(folder, name, *(int *)destination, name);
    relock(inner, mode);
    discard(&inner);
    return result;
}

/* Innermost first, moves each folder's entries into a new folder, which then takes its place. */
static int replace(int parent, const char *name, void *unused) {
    if (!is_lower_folder(parent, name)) return 0;
    struct stat status;
    char stand_in[STAND_IN_SIZE];
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) < 0 || visit_all(parent, name, replace, unused) < 0 ||
        name_stand_in(stand_in) < 0 || mkdirat(parent, stand_in, 0700) < 0) {
        return -1;
    }
    int fresh = openat(parent, stand_in, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    int result = visit_all(parent, name, move_into, &fresh);
    if (result == 0) result = seccomp_rename_unheld(parent, stand_in, parent, name);
    if (result == 0) {
        fchmod(fresh, status.st_mode & 07777);
        futimens(fresh, (struct timespec[]){status.st_atim, status.st_mtim});
    } else {
        int error = errno, old = openat(parent, name, PIN_FOLDER), mode = unlock(old, 0700);
        visit_all(parent, stand_in, move_into, &old);
        unlinkat(parent, stand_in, AT_REMOVEDIR);
        relock(old, mode);
        discard(&old);
        errno = error;
    }
    discard(&fresh);
    return result;
}

int rebuild(int parent, const char *name, bool (*wanted)(void)) {
    struct statfs disk;
    if (is_dots(name) || strchr(name, '/') || !is_lower_folder(parent, name)) return 0;
    if (fstatfs(parent, &disk) < 0) return -1;
    struct copying copying = {wanted, (int64_t)disk.f_bsize, (int64_t)disk.f_bavail};
    if (reserve(parent, name, &copying) < 0 || copy_up(parent, name, &copying) < 0) return -1;
    return replace(parent, name, NULL);
}
