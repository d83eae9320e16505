/* Frames on standard input and output. docs/guest.md describes the protocol; Frame.java is the other side. */
#pragma once

#include "system.h"

enum frame_type {
    /* Either way. */
    FRAME_DATA = 1,
    FRAME_EOF,
    FRAME_CREDIT,
    /* From the guest. */
    FRAME_ACK,
    FRAME_READY,
    FRAME_STDERR,
    FRAME_NEXT,
    FRAME_EXIT,
    FRAME_END,
    /* From the host, opening a channel. */
    FRAME_CONFIGURE,
    FRAME_RUN,
    FRAME_KILL_ALL,
    FRAME_WRITE,
    FRAME_READ,
    FRAME_LIST,
    FRAME_LISTEN,
    FRAME_ACCEPT,
    /* From the host. */
    FRAME_PART,
    FRAME_FILE,
    FRAME_LINK,
    FRAME_CANCEL,
    /* From the host, opening a channel. */
    FRAME_CHANGES,
    FRAME_CONNECT,
    /* From the host, to a command. */
    FRAME_INTERRUPT,
    FRAME_RESIZE,
    /* From the guest. */
    FRAME_INPUT_CLOSED,
};

enum { MAX_PAYLOAD = 64 << 10 };

struct frame {
    enum frame_type type;
    uint32_t channel;
    const uint8_t *bytes;
    size_t size;
};

/* Takes over the standard streams and queues the greeting. */
void wire_open(void);

/* Reads what has arrived. Returns false once the stream has ended. */
bool wire_fill(void);

/* Takes the next whole frame, which is valid until wire_fill. */
bool wire_next(struct frame *frame);

/* Returns room for MAX_PAYLOAD bytes, which wire_commit turns into a frame. */
uint8_t *wire_reserve(void);

void wire_commit(enum frame_type type, uint32_t channel, size_t size);

/* Sends one read of a regular file or a socket as a DATA frame, if possible without a copy. Returns as read does. */
ssize_t wire_send_from(int fd, uint32_t channel);

/* Queues a frame that holds one number. */
void wire_send_number(enum frame_type type, uint32_t channel, uint32_t value);

/* Writes the queued frames. The host always reads, so this waits, but not past wire_deadline. */
void wire_flush(void);

/* Gives back what bulk transfers borrowed. Returns the latest time at which the wire needs a turn. */
int64_t wire_tend(void);

/* When the guest ends by itself. A stream that breaks moves it to the past. */
extern int64_t wire_deadline;

uint32_t get_u32(const uint8_t *bytes);

/* Returns the position after the number. */
uint8_t *put_u32(uint8_t *bytes, uint32_t value);
