/* How commands are confined. The host sends these in the handshake; `confine` takes them as arguments. */
#pragma once

#include "system.h"

struct options {
    int64_t lifetime_ms;
    size_t window;         /* The host's credit on a channel; the guest's is half of it. */
    int64_t max_files;     /* 0: not watched */
    int64_t max_processes; /* 0: no rlimit */
    int64_t max_data;      /* 0: no rlimit */
    int64_t max_memory;    /* 0: not watched */
    bool before_kernel;    /* The memory watch is to come before a limit of the kernel's. */
    uid_t user;            /* 0: stay who we are */
    bool deny_ip;
    bool direct_pipes;       /* The host holds the other ends of the standard streams. */
    bool host_workspace;     /* The workspace is a folder of the host. */
    unsigned holding_mounts; /* A bit for each writable folder in which something of the host is mounted. */
    unsigned layered;        /* A bit for each writable folder that is an overlay on a layer. */
    int64_t layered_at;      /* A file whose status changed before this is still a layer's. */
    int upper, lower;        /* The folders of the workspace's overlay, or -1. */
    bool rebuilds_folders;   /* The overlays need help to rename a folder. */
    int oom_counter;         /* A file with an "oom_kill" line, or -1. */
};

extern struct options options;

/* The folders that commands may write, the workspace first. Ends with NULL. */
extern const char *const WRITABLE_FOLDERS[];

/* Reads options up to the end or "--", and returns the words after them. */
char **options_parse(char **words);
