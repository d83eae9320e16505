#include "system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

void fail(int status, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    dprintf(STDERR_FILENO, "rivumi-guest: %s\n", message);
    _exit(status);
}

long must(long result, const char *action) {
    if (result < 0) fail(EXIT_GUEST_FAILED, "cannot %s: %s", action, strerror(errno));
    return result;
}

int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int64_t nanoseconds(struct timespec time) {
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

int ms_until(int64_t deadline) {
    int64_t left = deadline - now_ms();
    return left < 0 ? 0 : left > INT_MAX ? INT_MAX : (int)left;
}

int64_t number(const char *text) {
    char *end = NULL;
    long long value = text ? strtoll(text, &end, 10) : -1;
    if (value < 0 || end == text || *end) fail(EXIT_GUEST_FAILED, "expected a number");
    return value;
}

void *allocate(size_t size) {
    void *memory = calloc(1, size);
    must(memory ? 0 : -1, "allocate memory");
    return memory;
}

uint8_t *allocate_private(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    must(memory == MAP_FAILED ? -1 : madvise(memory, size, MADV_DONTFORK), "map a buffer");
    return memory;
}

int write_text(const char *path, const char *text) {
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    bool written = fd >= 0 && write(fd, text, strlen(text)) >= 0;
    discard(&fd);
    return written ? 0 : -1;
}

void discard(int *fd) {
    int error = errno;
    if (*fd >= 0) close(*fd);
    *fd = -1;
    errno = error;
}

void close_others(int kept) {
    int first = STDERR_FILENO + 1;
    if ((kept <= first || syscall(NR_CLOSE_RANGE, first, kept - 1, 0) == 0) &&
        syscall(NR_CLOSE_RANGE, kept < first ? first : kept + 1, ~0U, 0) == 0) {
        return;
    }
    DIR *open_files = opendir("/proc/self/fd"); /* Before Linux 5.9. */
    must(open_files ? 0 : -1, "list descriptors");
    for (struct dirent *entry; (entry = readdir(open_files));) {
        int fd = atoi(entry->d_name);
        if (fd >= first && fd != kept && fd != dirfd(open_files)) close(fd);
    }
    closedir(open_files);
}

void become(uid_t id) {
    must(setgroups(0, NULL), "drop supplementary groups");
    must(setresgid(id, id, id), "change group");
    must(setresuid(id, id, id), "change user");
}
