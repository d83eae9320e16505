#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files.h"
#include "layers/changes.h"
#include "paths.h"

enum { ENTRY_HEADER = 12, LONGEST_ENTRY = ENTRY_HEADER + NAME_MAX + 1 + PATH_MAX + 1, FRAMES_PER_STEP = 64 };
enum { MORE = -1 }; /* Otherwise an errno, or 0 when the path is done. */
enum { UNCHANGED = 1 << 16 }; /* Added to an entry's mode. */

struct reading {
    char **paths;
    struct parent parent;
    bool listing, vouching;
    int fd;
    struct twins twins;
    DIR *folder; /* Owns fd while a folder is being listed. */
    int64_t max_bytes, size, sent;
};

static int open_next(struct reading *reading) {
    const char *name;
    struct stat status;
    if (parent_open(&reading->parent, *reading->paths, false, &name) < 0) return errno;
    reading->fd = open_to_read(reading->parent.fd, name);
    if (reading->fd < 0 || fstat(reading->fd, &status) < 0) return errno;
    reading->size = status.st_size;
    reading->sent = 0;
    if (reading->listing) {
        if (!S_ISDIR(status.st_mode)) return ENOTDIR;
        if (reading->vouching) reading->twins = changes_open(*reading->paths, reading->fd);
        return (reading->folder = fdopendir(reading->fd)) ? MORE : errno;
    }
    if (!S_ISREG(status.st_mode)) return S_ISDIR(status.st_mode) ? EISDIR : ENXIO;
    return status.st_size > reading->max_bytes ? EFBIG : MORE;
}

static void close_current(struct reading *reading) {
    if (reading->folder) {
        closedir(reading->folder);
        reading->folder = NULL;
        reading->fd = -1;
    }
    discard(&reading->fd);
    changes_close(&reading->twins);
}

static int send_bytes(struct channel *channel, struct reading *reading) {
    /* A whole frame cannot pass the cap here, even if the file grows. Smaller pieces are cheaper in a batch. */
    bool whole = reading->size - reading->sent >= MAX_PAYLOAD;
    if (whole && reading->sent == 0 && reading->size <= INT32_MAX) {
        channel_send_number(channel, FRAME_READY, (uint32_t)reading->size);
    }
    ssize_t size = whole ? channel_send_from(channel, reading->fd) : read(reading->fd, wire_reserve(), MAX_PAYLOAD);
    if (size <= 0) return size < 0 ? errno : 0;
    if ((reading->sent += size) > reading->max_bytes) return EFBIG;
    if (!whole) channel_commit(channel, FRAME_DATA, (size_t)size);
    return MORE;
}

/* An entry is its mode, its size in 8 bytes, its name and its link's target. Returns where it ends, or NULL. */
static uint8_t *put_entry(uint8_t *at, int folder, struct twins twins, const struct dirent *entry) {
    const char *name = entry->d_name;
    struct stat status;
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) < 0) return NULL;
    uint64_t size = (uint64_t)status.st_size;
    uint32_t mode = status.st_mode | (changes_vouch(twins, entry, &status) ? UNCHANGED : 0);
    at = put_u32(put_u32(put_u32(at, mode), (uint32_t)(size >> 32)), (uint32_t)size);
    char *target = stpcpy((char *)at, name) + 1;
    ssize_t length = S_ISLNK(status.st_mode) ? readlinkat(folder, name, target, PATH_MAX) : 0;
    if (length < 0) return NULL;
    target[length] = '\0';
    return (uint8_t *)target + length + 1;
}

static int send_entries(struct channel *channel, struct reading *reading) {
    uint8_t *start = wire_reserve(), *at = start;
    int outcome = MORE, mode = unlock(reading->fd, 0500);
    while (outcome == MORE && at - start <= MAX_PAYLOAD - LONGEST_ENTRY) {
        errno = 0;
        struct dirent *entry = readdir(reading->folder);
        if (!entry) {
            outcome = errno;
        } else if (!is_dots(entry->d_name)) {
            uint8_t *end = put_entry(at, reading->fd, reading->twins, entry);
            if (end) at = end;
            if (!end && errno != ENOENT) outcome = errno; /* A running command may just have removed it. */
        }
    }
    relock(reading->fd, mode);
    if (at > start) channel_commit(channel, FRAME_DATA, (size_t)(at - start));
    return outcome;
}

static void step(struct channel *channel) {
    struct reading *reading = channel->state;
    for (int i = 0; i < FRAMES_PER_STEP && *reading->paths && channel->credit > 0; i++) {
        int outcome = reading->fd < 0    ? open_next(reading)
                      : reading->listing ? send_entries(channel, reading)
                                         : send_bytes(channel, reading);
        if (outcome == MORE) continue;
        channel_send_number(channel, FRAME_NEXT, (uint32_t)outcome);
        close_current(reading);
        reading->paths++;
    }
    if (!*reading->paths) {
        channel_end(channel, 0, "");
    } else if (channel->credit > 0) {
        channel->wake_at = 0;
    }
}

static void release(struct channel *channel) {
    struct reading *reading = channel->state;
    close_current(reading);
    discard(&reading->parent.fd);
}

static struct reading *begin(struct channel *channel, char **paths) {
    static const struct behaviour READING = {.step = step, .release = release};
    struct reading *reading = channel_begin(channel, &READING, sizeof *reading);
    *reading = (struct reading){.paths = paths, .parent = NO_PARENT, .fd = -1, .twins = NO_TWINS};
    return reading;
}

void files_read(struct channel *channel) {
    begin(channel, channel->words + 1)->max_bytes = number(channel->words[0]);
}

void files_list(struct channel *channel) {
    begin(channel, channel->words)->listing = true;
}

void files_list_changes(struct channel *channel) {
    struct reading *reading = begin(channel, channel->words);
    reading->listing = reading->vouching = true;
}
