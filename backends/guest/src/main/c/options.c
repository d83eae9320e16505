#include "options.h"

#include <fcntl.h>
#include <string.h>

struct options options = {.window = 256 << 10, .upper = -1, .lower = -1, .oom_counter = -1};

const char *const WRITABLE_FOLDERS[] = {"/workspace", "/home/sandbox", "/tmp", "/run/rivumi", "/dev/shm", NULL};

static void note_mount(const char *target) {
    options.host_workspace |= !strcmp(target, WRITABLE_FOLDERS[0]);
    for (int i = 0; WRITABLE_FOLDERS[i]; i++) {
        size_t length = strlen(WRITABLE_FOLDERS[i]);
        bool inside = !strncmp(target, WRITABLE_FOLDERS[i], length) && (target[length] == '/' || !target[length]);
        if (inside) options.holding_mounts |= 1U << i;
    }
}

static void note_layer(const char *folder) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now); /* The clock of file times. */
    options.layered_at = nanoseconds(now);
    for (int i = 0; WRITABLE_FOLDERS[i]; i++) {
        if (!strcmp(folder, WRITABLE_FOLDERS[i])) options.layered |= 1U << i;
    }
}

static int take_descriptor(const char *word) {
    int fd = (int)number(word);
    must(fcntl(fd, F_SETFD, FD_CLOEXEC), "find a folder of the workspace's overlay");
    return fd;
}

char **options_parse(char **words) {
    while (*words) {
        const char *name = *words++;
        if (!strcmp(name, "--")) {
            break;
        } else if (!strcmp(name, "--deny-ip")) {
            options.deny_ip = true;
        } else if (!strcmp(name, "--direct-pipes")) {
            options.direct_pipes = true;
        } else if (!strcmp(name, "--mount") && *words) {
            note_mount(*words++);
        } else if (!strcmp(name, "--layer") && *words) {
            note_layer(*words++);
        } else if (!strcmp(name, "--upper")) {
            options.upper = take_descriptor(*words++);
        } else if (!strcmp(name, "--lower")) {
            options.lower = take_descriptor(*words++);
        } else if (!strcmp(name, "--rebuild-folders")) {
            options.rebuilds_folders = true;
        } else if (!strcmp(name, "--lifetime-ms")) {
            options.lifetime_ms = number(*words++);
        } else if (!strcmp(name, "--window")) {
            options.window = (size_t)number(*words++);
        } else if (!strcmp(name, "--max-files")) {
            options.max_files = number(*words++);
        } else if (!strcmp(name, "--max-processes")) {
            options.max_processes = number(*words++);
        } else if (!strcmp(name, "--max-data")) {
            options.max_data = number(*words++);
        } else if (!strcmp(name, "--max-memory")) {
            options.max_memory = number(*words++);
        } else if (!strcmp(name, "--before-kernel")) {
            options.before_kernel = true;
        } else if (!strcmp(name, "--user")) {
            options.user = (uid_t)number(*words++);
        } else if (!strcmp(name, "--oom-counter") && *words) {
            if (options.oom_counter < 0) options.oom_counter = open(*words, O_RDONLY | O_CLOEXEC);
            words++;
        } else {
            fail(EXIT_GUEST_FAILED, "unknown option %s", name);
        }
    }
    return words;
}
