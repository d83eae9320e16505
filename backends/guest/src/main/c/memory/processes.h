/* The sandbox's processes, as /proc shows them at one moment. */
#pragma once

#include "system.h"

struct process {
    pid_t pid, parent;
    pid_t thread;         /* One that still has the memory, which the first may have left. */
    int64_t anonymous;    /* Bytes in memory or swap, including those shared with a fork. */
    int64_t page_tables;  /* Bytes. */
    int64_t shared;       /* Bytes of shared memory that it has in its page tables. */
    int64_t mapped_files; /* Bytes of files in its page tables, of which a fork inherits next to none. */
    int64_t charge;       /* Bytes that count against the limit. */
};

struct processes {
    struct process *all; /* In order of pid. */
    size_t count;
};

/* Lists all but those that are already being killed. The list lasts until the next call. */
struct processes processes_list(void);

struct process *processes_find(struct processes list, pid_t pid);

bool processes_any_exited(struct processes list);

/* Returns its anonymous bytes, with each page divided among those that share it. Takes milliseconds for a gigabyte. */
int64_t process_fair_share(const struct process *process);

/* Returns how many page faults it and its dead children have had. */
int64_t process_faults(const struct process *process);

/* Returns whether it was forked by the supervisor, or runs the guest's program, as `isolate` does. */
bool process_is_keeper(const struct process *process);

/* Returns the path of a file in its folder of /proc, until the next call. */
const char *process_file(const struct process *process, const char *name);
