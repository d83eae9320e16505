#include "overlay.h"

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

/* LocalSandbox.java recognises these words. */
#define MOUNT_A_LAYER "mount a layer"

enum { MAX_OVERLAYS = 2, CLONE_TREE = 1, READ_ONLY = 1, HARMLESS = MS_NOSUID | MS_NODEV };

static struct overlay {
    const char *path;
    bool tracked;
} overlays[MAX_OVERLAYS];
static int overlay_count;

void overlay_add(const char *path, bool tracked) {
    if (overlay_count == MAX_OVERLAYS) fail(EXIT_GUEST_FAILED, "cannot mount more than %d layers", MAX_OVERLAYS);
    overlays[overlay_count++] = (struct overlay){path, tracked};
}

static void keep_id(const char *map, unsigned id) {
    char line[64];
    snprintf(line, sizeof line, "%u %u 1", id, id);
    must(write_text(map, line), MOUNT_A_LAYER);
}

/* An ordinary user may mount in a user namespace of their own. Since they are not root there, exec ends that right. */
static void enter_namespaces(void) {
    uid_t user = geteuid();
    gid_t group = getegid();
    must(unshare(user ? CLONE_NEWUSER | CLONE_NEWNS : CLONE_NEWNS), MOUNT_A_LAYER);
    if (user) {
        must(write_text("/proc/self/setgroups", "deny"), MOUNT_A_LAYER);
        keep_id("/proc/self/uid_map", user);
        keep_id("/proc/self/gid_map", group);
    }
    must(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), MOUNT_A_LAYER);
}

/* Returns a folder as a mount with nothing above it, under a number that no other is about to be given. */
static int detach(const char *path, uint64_t attributes) {
    uint64_t change[4] = {attributes};
    int tree = (int)must(syscall(NR_OPEN_TREE, AT_FDCWD, path, CLONE_TREE | O_CLOEXEC), MOUNT_A_LAYER);
    must(syscall(NR_MOUNT_SETATTR, tree, "", AT_EMPTY_PATH, change, sizeof change), MOUNT_A_LAYER);
    int moved = (int)must(fcntl(tree, F_DUPFD_CLOEXEC, LOWER_DESCRIPTOR + 1), MOUNT_A_LAYER);
    close(tree);
    return moved;
}

/* Stacks a tmpfs on the folder, and the overlay on that. */
static void cover(const struct overlay *overlay, int64_t bytes, uid_t user) {
    const char *path = overlay->path;
    char settings[256];
    int tracked_lower = overlay->tracked ? detach(path, READ_ONLY) : -1;
    int lower = (int)must(open(path, O_PATH | O_DIRECTORY | O_CLOEXEC), MOUNT_A_LAYER);
    snprintf(settings, sizeof settings, "size=%lld,mode=0700", (long long)bytes);
    must(mount("tmpfs", path, "tmpfs", HARMLESS, settings), MOUNT_A_LAYER);
    must(chdir(path) || mkdir("work", 0700) || mkdir("upper", 0700) || chmod("upper", 0755) ? -1 : 0, MOUNT_A_LAYER);
    if (user) must(chown("upper", user, user), MOUNT_A_LAYER);
    int tracked_upper = overlay->tracked ? detach("upper", 0) : -1;

    /* Only root may have redirects, which rename a folder without a copy. The sandbox can read these settings. */
    snprintf(settings, sizeof settings,
             "lowerdir=/proc/self/fd/%d,upperdir=upper,workdir=work,index=off,metacopy=off,xino=off,%s", lower,
             user ? "redirect_dir=on" : "userxattr");
    must(mount("overlay", path, "overlay", HARMLESS, settings), MOUNT_A_LAYER);
    must(chdir("/"), MOUNT_A_LAYER);
    close(lower);
    if (overlay->tracked) {
        must(dup2(tracked_upper, UPPER_DESCRIPTOR), MOUNT_A_LAYER);
        must(dup2(tracked_lower, LOWER_DESCRIPTOR), MOUNT_A_LAYER);
    }
}

void overlay_mount(int64_t bytes, uid_t user, bool has_namespace) {
    if (overlay_count > 0 && !has_namespace) enter_namespaces();
    for (int i = 0; i < overlay_count; i++) cover(overlays + i, bytes, user);
}
