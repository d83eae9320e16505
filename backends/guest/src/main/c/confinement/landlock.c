#include "landlock.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "options.h"

enum {
    EXECUTE = 1 << 0,
    WRITE_FILE = 1 << 1,
    READ_FILE = 1 << 2,
    READ_DIR = 1 << 3,
    MAKE_CHAR = 1 << 6,
    MAKE_BLOCK = 1 << 11,
    FIRST_RIGHTS = (1 << 13) - 1,
    REFER = 1 << 13,
    TRUNCATE = 1 << 14,
    IOCTL_DEV = 1 << 15,
    RESOLVE_UNIX = 1 << 16,
};
enum { SCOPE_ABSTRACT_SOCKETS = 1, SCOPE_SIGNALS = 2, SCOPES_SINCE = 6 };
enum { ASK_VERSION = 1, RULE_PATH_BENEATH = 1 };

static long abi(void) {
    static long version;
    if (!version) version = syscall(NR_LANDLOCK_CREATE_RULESET, NULL, 0, ASK_VERSION);
    return version;
}

static uint64_t known_rights(void) {
    return FIRST_RIGHTS | (abi() >= 2 ? REFER : 0) | (abi() >= 3 ? TRUNCATE : 0) | (abi() >= 5 ? IOCTL_DEV : 0) |
           (abi() >= 9 ? RESOLVE_UNIX : 0);
}

/* TCP rules go by port and would break a project's own loopback servers, so the network is left to the backend. */
static int create(uint64_t rights) {
    struct {
        uint64_t files, network, scopes;
    } handled = {rights & known_rights(), 0, abi() >= SCOPES_SINCE ? SCOPE_ABSTRACT_SOCKETS | SCOPE_SIGNALS : 0};
    return (int)must(syscall(NR_LANDLOCK_CREATE_RULESET, &handled, sizeof handled, 0), "create a Landlock ruleset");
}

/* Closes the descriptor, which may be -1. */
static void allow_opened(int ruleset, int fd, uint64_t rights) {
    struct __attribute__((packed)) {
        uint64_t rights;
        int32_t fd;
    } rule = {rights & known_rights(), fd};
    if (rule.fd < 0) return;
    if (rule.rights) must(syscall(NR_LANDLOCK_ADD_RULE, ruleset, RULE_PATH_BENEATH, &rule, 0), "add a Landlock rule");
    close(rule.fd);
}

static void allow(int ruleset, const char *folder, uint64_t rights) {
    allow_opened(ruleset, open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC), rights);
}

/* Landlock can only allow, so one entry is hidden by allowing all those beside it. */
static void allow_reading_beside(int ruleset, const char *folder, const char *hidden) {
    DIR *entries = opendir(folder);
    must(entries ? 0 : -1, "list a folder");
    for (struct dirent *entry; (entry = readdir(entries));) {
        const char *name = entry->d_name;
        struct stat status;
        if (!strcmp(name, ".") || !strcmp(name, "..") || !strcmp(name, hidden)) continue;
        if (fstatat(dirfd(entries), name, &status, AT_SYMLINK_NOFOLLOW) < 0 || S_ISLNK(status.st_mode)) continue;
        allow_opened(ruleset, openat(dirfd(entries), name, O_PATH | O_NOFOLLOW | O_CLOEXEC),
                     S_ISDIR(status.st_mode) ? READ_FILE | REFER : READ_FILE);
    }
    closedir(entries);
}

int landlock_hide_var_tmp(const char *exception) {
    if (abi() < 1) return -1;
    int ruleset = create(READ_FILE | REFER);
    allow_reading_beside(ruleset, "/", "var");
    allow_reading_beside(ruleset, "/var", "tmp");
    allow_opened(ruleset, open(exception, O_PATH | O_CLOEXEC), READ_FILE);
    return ruleset;
}

int landlock_fence(void) {
    if (abi() < 1) return -1;
    /* A ruleset must handle something, and every layer refuses renames across folders unless it grants REFER. */
    int ruleset = create(MAKE_BLOCK | REFER);
    allow(ruleset, "/", REFER);
    return ruleset;
}

int landlock_files(void) {
    if (abi() < 1) return -1;
    int ruleset = create(known_rights());
    allow(ruleset, "/", EXECUTE | READ_FILE | READ_DIR);
    allow(ruleset, "/dev", WRITE_FILE | TRUNCATE | IOCTL_DEV);
    for (int i = 0; WRITABLE_FOLDERS[i]; i++) {
        /* A socket in a folder of the host may lead to a process of the host. */
        uint64_t sockets = options.holding_mounts & 1U << i ? RESOLVE_UNIX : 0;
        allow(ruleset, WRITABLE_FOLDERS[i], ~(MAKE_CHAR | MAKE_BLOCK | IOCTL_DEV | sockets));
    }
    return ruleset;
}

bool landlock_enter(int ruleset) {
    if (ruleset < 0) return false;
    must(syscall(NR_LANDLOCK_RESTRICT_SELF, ruleset, 0), "enter a Landlock domain");
    /* Callers go on to kill(-1), so see the scope hold before vouching for it. */
    pid_t parent = getppid();
    return abi() >= SCOPES_SINCE && (parent == 0 || kill(parent, 0) < 0);
}
