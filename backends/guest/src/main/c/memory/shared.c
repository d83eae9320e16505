#include "shared.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum { MOST_HOLDS = 1 << 20, IPC_ITEM_BYTES = 64, UNKNOWN = -1 };

/* A descriptor or mapping of one object. Merged, all that is known of that object. */
struct hold {
    uint64_t inode;
    struct process *holder;
    int64_t bytes;   /* Only a descriptor tells. */
    int64_t extent;  /* How far into it a mapping reaches. */
    int64_t touched; /* The most that the mapping's process can have filled. */
};

static struct holds {
    struct hold *all;
    size_t count, capacity;
} seen, before;

/* The kernel keeps every such object in one file system of its own. */
static dev_t shared_device(void) {
    static struct stat status;
    if (!status.st_dev) {
        int fd = (int)must(memfd_create("probe", 0), "watch shared memory");
        must(fstat(fd, &status), "watch shared memory");
        close(fd);
    }
    return status.st_dev;
}

static void add(struct hold hold) {
    if (seen.count == MOST_HOLDS) fail(EXIT_GUEST_FAILED, "commands hold far too many pieces of shared memory");
    if (seen.count == seen.capacity) seen.all = realloc(seen.all, (seen.capacity = 2 * seen.count + 64) * sizeof hold);
    must(seen.all ? 0 : -1, "watch shared memory");
    seen.all[seen.count++] = hold;
}

static void add_descriptors(struct process *process) {
    DIR *folder = opendir(process_file(process, "fd"));
    if (!folder) return;
    for (struct dirent *entry; (entry = readdir(folder));) {
        struct stat file;
        if (fstatat(dirfd(folder), entry->d_name, &file, 0) == 0 && file.st_dev == shared_device()) {
            add((struct hold){.inode = file.st_ino, .holder = process, .bytes = file.st_blocks * 512});
        }
    }
    closedir(folder);
}

static void add_mappings(struct process *process) {
    FILE *maps = fopen(process_file(process, "maps"), "re");
    if (!maps) {
        process->charge += process->shared; /* All that shows of a program that cannot be read. */
        return;
    }
    static char *line;
    static size_t capacity;
    int64_t touched = UNKNOWN;
    while (getline(&line, &capacity, maps) > 0) {
        unsigned long long start, end, offset, inode;
        unsigned major, minor;
        char name[8] = "";
        if (!strstr(line, " (deleted)") && !strstr(line, "[anon_shmem:")) continue;
        sscanf(line, "%llx-%llx %*s %llx %x:%x %llu %7s", &start, &end, &offset, &major, &minor, &inode, name);
        if (!name[0] || makedev(major, minor) != shared_device() || !strncmp(name, "/SYSV", 5)) continue;

        /* A mapping may be mostly untouched, and only a fault fills an anonymous one. A memfd can be written, too. */
        if (touched == UNKNOWN) touched = process_faults(process) * getpagesize() + process->shared;
        int64_t extent = (int64_t)(offset < 1ULL << 40 ? offset + end - start : 1ULL << 40);
        add((struct hold){inode, process, UNKNOWN, extent, strcmp(name, "/memfd:") ? touched : extent});
    }
    fclose(maps);
}

static int compare_inode(const void *left, const void *right) {
    uint64_t a = ((const struct hold *)left)->inode, b = ((const struct hold *)right)->inode;
    return (a > b) - (a < b);
}

static void merge_by_inode(void) {
    qsort(seen.all, seen.count, sizeof *seen.all, compare_inode);
    size_t objects = 0;
    for (const struct hold *hold = seen.all; hold < seen.all + seen.count; hold++) {
        if (objects == 0 || seen.all[objects - 1].inode != hold->inode) {
            seen.all[objects++] = *hold;
            continue;
        }
        struct hold *object = &seen.all[objects - 1];
        if (hold->bytes > object->bytes) object->bytes = hold->bytes;
        if (hold->extent > object->extent) object->extent = hold->extent;
        object->touched += hold->touched;
    }
    seen.count = objects;
}

/* Unmapping a part of an object frees nothing, so it never counts for less than it did. */
static int64_t estimate(const struct hold *object) {
    const struct hold *earlier = bsearch(object, before.all, before.count, sizeof *object, compare_inode);
    int64_t bytes = object->touched < object->extent ? object->touched : object->extent;
    return earlier && earlier->bytes > bytes ? earlier->bytes : bytes;
}

void shared_charge(struct processes list) {
    struct holds spare = before;
    before = seen;
    seen = (struct holds){spare.all, 0, spare.capacity};
    for (struct process *process = list.all; process < list.all + list.count; process++) {
        add_descriptors(process);
        add_mappings(process);
    }
    merge_by_inode();
    for (struct hold *object = seen.all; object < seen.all + seen.count; object++) {
        if (object->bytes == UNKNOWN) object->bytes = estimate(object);
        object->holder->charge += object->bytes;
    }
}

/* Sums a column, counted from 0, of a table of the sandbox's IPC namespace. */
static int64_t sum_column(const char *path, int column) {
    FILE *table = fopen(path, "re");
    if (!table) return 0;
    int64_t sum = 0;
    for (char row[512]; fgets(row, sizeof row, table);) {
        const char *cell = strtok(row, " ");
        for (int i = 0; cell && i < column; i++) cell = strtok(NULL, " ");
        if (cell) sum += atoll(cell);
    }
    fclose(table);
    return sum;
}

int64_t shared_system_v_bytes(void) {
    enum { SEGMENT_RESIDENT = 14, SEGMENT_SWAPPED = 15, QUEUE_BYTES = 3, QUEUE_MESSAGES = 4, SEMAPHORES = 3 };
    return sum_column("/proc/sysvipc/shm", SEGMENT_RESIDENT) + sum_column("/proc/sysvipc/shm", SEGMENT_SWAPPED) +
           sum_column("/proc/sysvipc/msg", QUEUE_BYTES) +
           sum_column("/proc/sysvipc/msg", QUEUE_MESSAGES) * IPC_ITEM_BYTES +
           sum_column("/proc/sysvipc/sem", SEMAPHORES) * IPC_ITEM_BYTES;
}
