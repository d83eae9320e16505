/* One operation in progress. The host opens every channel, and the guest ends each with one END frame. */
#pragma once

#include <poll.h>

#include "wire.h"

enum { MAX_WAITS = 3 };

struct channel;

/* What a sort of channel does. None of these may block, and each may be NULL. */
struct behaviour {
    /* Takes a frame from the host. */
    void (*receive)(struct channel *, const struct frame *);
    /* Does a bounded piece of work, and says with channel_wait and wake_at when there will be more. */
    void (*step)(struct channel *);
    /* Answers CANCEL. Without it, the channel simply ends. */
    void (*cancel)(struct channel *);
    /* Frees what the state holds. */
    void (*release)(struct channel *);
};

struct channel {
    struct channel *next;
    uint32_t id;
    const struct behaviour *behaviour;
    void *state;

    char *request;
    size_t request_size;
    char **words; /* The request's NUL-terminated strings, then NULL and room for one more. */

    int64_t credit; /* Frames may be sent while this is positive. */
    int64_t wake_at;
    struct pollfd waits[MAX_WAITS];
    int wait_count;
    bool ended;
};

extern struct channel *channels;

struct channel *channel_find(uint32_t id);

/* Adds a frame to the request of its channel, creating the channel if need be. */
struct channel *channel_request(const struct frame *frame);

/* Splits the finished request into words. */
void channel_parse(struct channel *channel);

/* Gives the channel its behaviour, and returns its zeroed state. */
void *channel_begin(struct channel *channel, const struct behaviour *behaviour, size_t state_size);

void channel_wait(struct channel *channel, int fd, short events);

/* Sends what was put in wire_reserve, and pays for it. */
void channel_commit(struct channel *channel, enum frame_type type, size_t size);

/* Does wire_send_from, and pays for it. */
ssize_t channel_send_from(struct channel *channel, int fd);

void channel_send_number(struct channel *channel, enum frame_type type, uint32_t value);

/* Ends the channel with an errno, or 0, and the path that it concerns, or "". */
void channel_end(struct channel *channel, int error, const char *path);

/* Frees the channels that have ended. */
void channels_sweep(void);
