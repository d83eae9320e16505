#include "renames.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "confinement/seccomp.h"
#include "options.h"
#include "rebuild.h"

/* The listener's requests and records, which the C library's headers lack. */
#define RECEIVE 0xC0502100UL
#define RESPOND 0xC0182101UL
#define IS_WAITING 0x40082102UL
#define SET_FLAGS 0x40082104UL
enum { GO_ON = 1, WAKE_ON_THIS_CPU = 1, EXCHANGE = 2 };

static struct {
    uint64_t id;
    uint32_t thread, flags, call, architecture;
    uint64_t address, arguments[6];
} held;
static int held_by;

struct response {
    uint64_t id;
    int64_t value;
    int32_t error;
    uint32_t flags;
};

/* One of the two paths of a rename. */
struct place {
    char path[PATH_MAX];
    const char *name;
    int parent;
};

static int open_of_caller(const char *file, int flags) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%u/%s", held.thread, file);
    return open(path, flags | O_CLOEXEC);
}

/* Leaves place->parent at -1 unless the path can be followed as the caller would. */
static void locate(struct place *place, int memory, int folder, uint64_t address) {
    char start_name[32] = "cwd", copy[PATH_MAX];
    ssize_t size = pread(memory, place->path, sizeof place->path, (off_t)address);
    place->parent = -1;
    if (size <= 0 || !memchr(place->path, '\0', (size_t)size)) return;
    if (folder != AT_FDCWD) snprintf(start_name, sizeof start_name, "fd/%d", folder);
    int start = open_of_caller(start_name, O_PATH);
    place->parent = openat(start, dirname(strcpy(copy, place->path)), O_PATH | O_DIRECTORY | O_CLOEXEC);
    place->name = basename(place->path);
    discard(&start);
}

static bool in_one_layer(int first, int second) {
    struct stat one, other, root;
    if (fstat(first, &one) < 0 || fstat(second, &other) < 0 || one.st_dev != other.st_dev) return false;
    for (int i = 0; WRITABLE_FOLDERS[i]; i++) {
        if (options.layered & 1U << i && stat(WRITABLE_FOLDERS[i], &root) == 0 && root.st_dev == one.st_dev) return true;
    }
    return false;
}

static bool still_wanted(void) {
    sigset_t pending;
    sigpending(&pending);
    return !sigismember(&pending, SIGTERM) && syscall(SYS_ioctl, held_by, IS_WAITING, &held.id) == 0;
}

/* Returns false if a folder is too large for the disk. Any other obstacle is the kernel's to report. */
static bool make_way(void) {
    static struct place from, to;
    const uint64_t *given = held.arguments;
    bool at_folders = held.call == SYS_renameat || held.call == SYS_renameat2;
    bool swaps = held.call == SYS_renameat2 && given[4] & EXCHANGE;
    int memory = open_of_caller("mem", O_RDONLY);
    locate(&from, memory, at_folders ? (int)given[0] : AT_FDCWD, given[at_folders ? 1 : 0]);
    locate(&to, memory, at_folders ? (int)given[2] : AT_FDCWD, given[at_folders ? 3 : 1]);
    bool failed = in_one_layer(from.parent, to.parent) && (rebuild(from.parent, from.name, still_wanted) < 0 ||
                                                           (swaps && rebuild(to.parent, to.name, still_wanted) < 0));
    discard(&memory);
    discard(&from.parent);
    discard(&to.parent);
    return !failed || errno != ENOSPC;
}

int renames_intercept(void) {
    int listener = seccomp_hold_renames();
    if (listener >= 0) syscall(SYS_ioctl, listener, SET_FLAGS, WAKE_ON_THIS_CPU); /* Only faster, since Linux 6.6. */
    return listener;
}

void renames_answer(int listener) {
    memset(&held, 0, sizeof held);
    held_by = listener;
    if (syscall(SYS_ioctl, listener, RECEIVE, &held) < 0) return;
    struct response response = make_way() ? (struct response){.id = held.id, .flags = GO_ON}
                                          : (struct response){.id = held.id, .error = -ENOSPC};
    syscall(SYS_ioctl, listener, RESPOND, &response);
}
