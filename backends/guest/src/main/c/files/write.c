#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "files.h"
#include "paths.h"

struct writing {
    struct parent parent;
    char path[PATH_MAX];
    const char *name;    /* The path's last part. */
    const char *created; /* What was made for it and is not complete: the name, the stand-in, or NULL. */
    char stand_in[STAND_IN_SIZE];
    int fd;
    int64_t missing; /* Bytes still to come. */
};

static int create_named(struct writing *writing, const char *name, mode_t mode, const char *target) {
    int folder = writing->parent.fd;
    int result = target ? UNLOCKING(folder, symlinkat(target, folder, name))
                        : UNLOCKING(folder, openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    if (result < 0) return -1;
    if (!target) writing->fd = result;
    writing->created = name;
    return 0;
}

/* What is already there is never opened, since it may be a link or a FIFO, and is replaced only by a whole file. */
static int create(struct writing *writing, const char *path, mode_t mode, const char *target) {
    snprintf(writing->path, sizeof writing->path, "%s", path);
    if (parent_open(&writing->parent, writing->path, true, &writing->name) < 0) return -1;
    if (create_named(writing, writing->name, mode, target) == 0) return 0;
    if (errno != EEXIST || name_stand_in(writing->stand_in) < 0) return -1;
    return create_named(writing, writing->stand_in, mode, target);
}

static int complete(struct writing *writing) {
    int folder = writing->parent.fd;
    discard(&writing->fd);
    if (writing->created == writing->stand_in &&
        UNLOCKING(folder, renameat(folder, writing->stand_in, folder, writing->name)) < 0) {
        return -1;
    }
    writing->created = NULL;
    return 0;
}

static int append(struct writing *writing, const uint8_t *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write(writing->fd, bytes, size);
        if (written < 0) return -1;
        bytes += written;
        size -= (size_t)written;
        writing->missing -= written;
    }
    return 0;
}

static const char *after(const char *word) {
    return word + strlen(word) + 1;
}

static void receive(struct channel *channel, const struct frame *frame) {
    struct writing *writing = channel->state;
    const char *words = (const char *)frame->bytes;
    int result;
    switch (frame->type) {
    case FRAME_FILE: /* Path, mode, size. */
        writing->missing = number(after(after(words)));
        result = create(writing, words, (mode_t)number(after(words)), NULL);
        break;
    case FRAME_LINK: /* Path, target. */
        result = create(writing, words, 0, after(words));
        break;
    case FRAME_DATA:
        result = append(writing, frame->bytes, frame->size);
        break;
    default: /* EOF, which also ends a file whose size the host did not know. */
        if (writing->created && complete(writing) < 0) {
            channel_end(channel, errno, writing->path);
        } else {
            channel_end(channel, 0, "");
        }
        return;
    }
    if (result == 0 && writing->missing == 0) result = complete(writing);
    if (result < 0) channel_end(channel, errno, writing->path);
}

/* Leaves no short file behind. */
static void release(struct channel *channel) {
    struct writing *writing = channel->state;
    int folder = writing->parent.fd;
    if (writing->created) UNLOCKING(folder, unlinkat(folder, writing->created, 0));
    discard(&writing->fd);
    discard(&writing->parent.fd);
}

void files_write(struct channel *channel) {
    static const struct behaviour WRITING = {.receive = receive, .release = release};
    struct writing *writing = channel_begin(channel, &WRITING, sizeof *writing);
    *writing = (struct writing){.parent = NO_PARENT, .fd = -1};
}
