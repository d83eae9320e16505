/* Moves bytes between a channel and non-blocking descriptors. */
#pragma once

#include "channel.h"

/* Bytes from the host that a descriptor has not taken yet. The host's credit bounds them. */
struct sink {
    uint8_t *bytes;
    size_t window; /* The credit that the host begins with. */
    size_t start, end;
    uint32_t delivered; /* Since the last CREDIT. */
    bool finished;      /* The host has sent EOF. */
};

enum flow { FLOWING, FINISHED, BROKEN };

/* Takes a DATA or EOF frame. */
void sink_receive(struct sink *sink, int fd, const struct frame *frame);

/* Writes what the descriptor will take, returns the credit for it, and waits for room if bytes remain. */
enum flow sink_step(struct sink *sink, int fd, struct channel *channel);

void sink_release(struct sink *sink);

/*
 * Sends a few reads' worth of the descriptor if there is credit, and waits for more. For a command's output, it lowers
 * *most by what it read. For a socket, most is NULL.
 */
enum flow source_step(int fd, struct channel *channel, enum frame_type type, int64_t *most);
