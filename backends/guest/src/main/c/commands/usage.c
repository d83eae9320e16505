#include "usage.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "memory/watch.h"
#include "options.h"

enum { TMPFS = 0x01021994, MAX_FOLDERS = 8, GIVE_UP_FACTOR = 4, INODE_BYTES = 1024, FIRST_LOOK_MS = 10 };

static struct {
    int fd;
    dev_t device;
} watched[MAX_FOLDERS];
static int watched_count;
static int64_t files_at_start, files_before;

static int64_t count_files(void) {
    int64_t files = 0;
    for (int i = 0; i < watched_count; i++) {
        struct statfs system;
        if (fstatfs(watched[i].fd, &system) == 0) files += (int64_t)(system.f_files - system.f_ffree);
    }
    return files;
}

void usage_open(void) {
    for (int i = options.host_workspace ? 1 : 0; options.max_files && WRITABLE_FOLDERS[i]; i++) {
        int fd = open(WRITABLE_FOLDERS[i], O_PATH | O_DIRECTORY | O_CLOEXEC);
        struct statfs system;
        struct stat status;
        /* An overlay reports the counts of the tmpfs that holds its changes. */
        bool wanted = fd >= 0 && fstatfs(fd, &system) == 0 && (system.f_type == TMPFS || options.layered & 1U << i) &&
                      fstat(fd, &status) == 0;
        for (int other = 0; wanted && other < watched_count; other++) wanted = watched[other].device != status.st_dev;
        if (wanted) {
            watched[watched_count].fd = fd;
            watched[watched_count++].device = status.st_dev;
        } else {
            discard(&fd);
        }
    }
    files_at_start = count_files();
}

bool usage_too_many_files(void) {
    int64_t files = count_files() - files_at_start;
    if (files > GIVE_UP_FACTOR * options.max_files) fail(EXIT_GUEST_FAILED, "commands made far too many files");
    bool grew = files > files_before; /* A command that deletes files is left to do so. */
    files_before = files;
    return grew && files > options.max_files;
}

static int64_t count_bytes(void) {
    int64_t bytes = count_files() * INODE_BYTES;
    for (int i = 0; i < watched_count; i++) {
        struct statfs system;
        if (fstatfs(watched[i].fd, &system) < 0) continue;
        bytes += (int64_t)((system.f_blocks - system.f_bfree) * system.f_bsize);
    }
    return bytes;
}

int64_t usage_watch_memory(int64_t latest) {
    static int64_t due;
    if (!options.max_memory) return latest;
    if (!due) due = now_ms() + FIRST_LOOK_MS;
    if (now_ms() >= due) {
        int64_t wait = memory_look(count_bytes());
        due = now_ms() + wait;
    }
    return due < latest ? due : latest;
}

int64_t usage_oom_kills(void) {
    static const char LINE[] = "\noom_kill ";
    static char text[16384]; /* Room for /proc/vmstat. */
    ssize_t size = options.oom_counter < 0 ? 0 : pread(options.oom_counter, text, sizeof text - 1, 0);
    text[size > 0 ? size : 0] = '\0';
    const char *line = strstr(text, LINE);
    return memory_kills() + (line ? atoll(line + strlen(LINE)) : 0);
}
