#include "processes.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "options.h"

const char *process_file(const struct process *process, const char *name) {
    static char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", process->thread, name);
    return path;
}

/* Returns the file's text until the next call, or none if it is gone or closed to us. */
static const char *read_file(const struct process *process, const char *name) {
    static char text[16384];
    int fd = open(process_file(process, name), O_RDONLY | O_CLOEXEC);
    ssize_t size = fd < 0 ? 0 : read(fd, text, sizeof text - 1);
    discard(&fd);
    text[size > 0 ? size : 0] = '\0';
    return text;
}

static int64_t field(const char *text, const char *label, int base) {
    const char *line = strstr(text, label);
    return line ? (int64_t)strtoull(line + strlen(label), NULL, base) : 0;
}

static int64_t bytes(const char *text, const char *label) {
    return field(text, label, 10) * 1024;
}

/* Returns whether its thread has memory that is not about to be freed. */
static bool read_status(struct process *process) {
    const char *status = read_file(process, "status");
    process->parent = (pid_t)field(status, "\nPPid:", 10);
    process->anonymous = bytes(status, "\nRssAnon:") + bytes(status, "\nVmSwap:");
    process->page_tables = bytes(status, "\nVmPTE:");
    process->shared = bytes(status, "\nRssShmem:");
    process->mapped_files = bytes(status, "\nRssFile:");
    return process->page_tables > 0 && !(field(status, "\nShdPnd:", 16) & 1 << (SIGKILL - 1));
}

static bool read_any_thread(struct process *process) {
    if (read_status(process)) return true;
    DIR *threads = opendir(process_file(process, "task"));
    bool found = false;
    for (struct dirent *entry; threads && !found && (entry = readdir(threads));) {
        process->thread = atoi(entry->d_name);
        found = process->thread > 0 && read_status(process);
    }
    if (threads) closedir(threads);
    return found;
}

/* A container's seccomp profile denies kcmp. A guess can be fooled, so it will do only where the kernel stands behind. */
static bool share_memory(const struct process *child, const struct process *parent) {
    long order = syscall(SYS_kcmp, child->thread, parent->thread, COMPARE_MEMORY, 0, 0);
    return order == 0 || (order < 0 && options.before_kernel && child->mapped_files == parent->mapped_files);
}

struct processes processes_list(void) {
    static struct process *all;
    static size_t capacity;
    size_t count = 0;
    DIR *folder = opendir("/proc");
    must(folder ? 0 : -1, "watch the sandbox's memory");
    for (struct dirent *entry; (entry = readdir(folder));) {
        struct process process = {.pid = atoi(entry->d_name), .thread = atoi(entry->d_name)};
        if (process.pid <= 1 || process.pid == getpid() || !read_any_thread(&process)) continue;
        if (count == capacity) all = realloc(all, (capacity = 2 * capacity + 64) * sizeof *all);
        must(all ? 0 : -1, "list the sandbox's processes");
        all[count++] = process;
    }
    closedir(folder);

    /* Until it executes a program, a child of vfork has its parent's very memory. */
    struct processes list = {all, count};
    for (struct process *child = all; child < all + count; child++) {
        const struct process *parent = processes_find(list, child->parent);
        if (parent && share_memory(child, parent)) child->anonymous = child->page_tables = child->shared = 0;
    }
    return list;
}

static int compare_pid(const void *pid, const void *process) {
    return *(const pid_t *)pid - ((const struct process *)process)->pid;
}

struct process *processes_find(struct processes list, pid_t pid) {
    return bsearch(&pid, list.all, list.count, sizeof *list.all, compare_pid);
}

static bool has_exited(const struct process *process) {
    return !read_any_thread(&(struct process){.pid = process->pid, .thread = process->pid});
}

bool processes_any_exited(struct processes list) {
    for (size_t i = 0; i < list.count; i++) {
        if (has_exited(&list.all[i])) return true;
    }
    return false;
}

int64_t process_fair_share(const struct process *process) {
    if (!process->anonymous) return 0;
    const char *totals = read_file(process, "smaps_rollup");
    if (strstr(totals, "\nPss_Anon:")) return bytes(totals, "\nPss_Anon:") + bytes(totals, "\nSwapPss:");
    /* Either it is closed to us, or it has exited since it was listed and its share has passed to the others. */
    return has_exited(process) ? 0 : process->anonymous;
}

int64_t process_faults(const struct process *process) {
    const char *name_end = strrchr(read_file(process, "stat"), ')'); /* A name may hold anything. */
    long long own = 0, childrens = 0;
    if (name_end) sscanf(name_end, ") %*s %*s %*s %*s %*s %*s %*s %lld %lld", &own, &childrens);
    return own + childrens;
}

bool process_is_keeper(const struct process *process) {
    struct stat ours, its;
    if (process->parent == getpid()) return true;
    return stat("/proc/self/exe", &ours) == 0 && stat(process_file(process, "exe"), &its) == 0 &&
           ours.st_dev == its.st_dev && ours.st_ino == its.st_ino;
}
