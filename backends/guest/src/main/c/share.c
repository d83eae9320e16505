#include "share.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define STAGE "/dev/shm"

enum { MAX_SHARES = 256 };
enum { CLONE_TREE = 1, WHOLE_TREE = 0x8000, FROM_DESCRIPTOR = 4, ID_MAPPED = 0x100000 };

static struct share {
    const char *path;
    enum ownership ownership;
    int tree;
    bool is_folder;
    char staged[32];
} shares[MAX_SHARES];
static int share_count;

static _Noreturn void refuse(const struct share *share, const char *why) {
    fail(EXIT_GUEST_FAILED, "cannot share %s: %s (%s)", share->path, why, strerror(errno));
}

static int map_id(pid_t process, const char *file, unsigned inside, unsigned outside) {
    char path[64], line[64];
    snprintf(path, sizeof path, "/proc/%d/%s", process, file);
    snprintf(line, sizeof line, "%u %u 1", inside, outside);
    return write_text(path, line);
}

/* An id-mapped mount takes its mapping from a user namespace, and only a process can make one. */
static int open_mapping(const struct stat *owner, uid_t user) {
    int alive[2];
    must(pipe(alive), "open a pipe");
    pid_t helper = (pid_t)syscall(SYS_clone, CLONE_NEWUSER | SIGCHLD, 0, 0, 0, 0);
    if (helper == 0) {
        close(alive[1]);
        _exit(read(alive[0], &(char){0}, 1) < 0);
    }
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/ns/user", helper);
    bool mapped = helper > 0 && map_id(helper, "uid_map", owner->st_uid, user) == 0 &&
                  map_id(helper, "gid_map", owner->st_gid, user) == 0;
    int mapping = mapped ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    discard(&alive[0]);
    discard(&alive[1]);
    if (helper > 0) waitpid(helper, NULL, 0);
    return mapping;
}

static bool lend(int tree, const struct stat *owner, uid_t user) {
    int mapping = open_mapping(owner, user);
    struct {
        uint64_t set, clear, propagation, mapping;
    } change = {.set = ID_MAPPED, .mapping = (uint64_t)mapping};
    bool lent = mapping >= 0 &&
                syscall(NR_MOUNT_SETATTR, tree, "", AT_EMPTY_PATH | WHOLE_TREE, &change, sizeof change) == 0;
    discard(&mapping);
    return lent;
}

void share_add(const char *path, enum ownership ownership) {
    if (share_count == MAX_SHARES) fail(EXIT_GUEST_FAILED, "cannot share more than %d mounts", MAX_SHARES);
    shares[share_count] = (struct share){.path = path, .ownership = ownership};
    snprintf(shares[share_count].staged, sizeof shares->staged, STAGE "/%d", share_count);
    share_count++;
}

bool share_mount(uid_t user) {
    if (share_count == 0) return false;
    if (unshare(CLONE_NEWNS) < 0 || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) < 0) {
        refuse(shares, "this process may not make a mount namespace");
    }
    /* Take hold of them all first, since the stage may cover some. */
    for (struct share *share = shares; share < shares + share_count; share++) {
        struct stat status;
        share->tree = (int)syscall(NR_OPEN_TREE, AT_FDCWD, share->path, CLONE_TREE | WHOLE_TREE | O_CLOEXEC);
        if (share->tree < 0 || fstat(share->tree, &status) < 0) refuse(share, "it cannot be mounted");
        share->is_folder = S_ISDIR(status.st_mode);
        if (share->ownership != AS_IT_IS && !lend(share->tree, &status, user) && share->ownership == LEND) {
            refuse(share, "its file system has no id-mapped mounts, so new files would not belong to its owner");
        }
    }
    must(mount("tmpfs", STAGE, "tmpfs", MS_NOSUID | MS_NODEV, "mode=0755"), "mount " STAGE);
    for (struct share *share = shares; share < shares + share_count; share++) {
        must(share->is_folder ? mkdir(share->staged, 0755) : mknod(share->staged, S_IFREG, 0), "make a mount point");
        if (syscall(NR_MOVE_MOUNT, share->tree, "", AT_FDCWD, share->staged, FROM_DESCRIPTOR) < 0) {
            refuse(share, "it cannot be mounted");
        }
    }
    return true;
}

void share_check(void) {
    for (const struct share *share = shares; share < shares + share_count; share++) {
        if (access(share->staged, share->is_folder ? R_OK | X_OK : R_OK) < 0) {
            refuse(share, "the sandbox's user cannot read it");
        }
    }
}
