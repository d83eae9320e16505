#include "relay.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "options.h"

enum { READS_IN_A_STEP = 4 };

void sink_receive(struct sink *sink, int fd, const struct frame *frame) {
    if (frame->type == FRAME_EOF) sink->finished = true;
    if (frame->type != FRAME_DATA || fd < 0) return;

    ssize_t written = sink->start == sink->end ? write(fd, frame->bytes, frame->size) : 0;
    size_t taken = written > 0 ? (size_t)written : 0; /* sink_step meets any error again. */
    size_t left = frame->size - taken;
    sink->delivered += (uint32_t)taken;
    if (left == 0) return;

    if (!sink->bytes) sink->bytes = allocate_private(options.window);
    if (sink->end + left > options.window) {
        memmove(sink->bytes, sink->bytes + sink->start, sink->end - sink->start);
        sink->end -= sink->start;
        sink->start = 0;
    }
    if (sink->end + left > options.window) fail(EXIT_GUEST_FAILED, "the host sent more than its credit");
    memcpy(sink->bytes + sink->end, frame->bytes + taken, left);
    sink->end += left;
}

enum flow sink_step(struct sink *sink, int fd, struct channel *channel) {
    if (sink->start < sink->end) {
        ssize_t written = write(fd, sink->bytes + sink->start, sink->end - sink->start);
        if (written < 0 && errno != EAGAIN) return BROKEN;
        if (written > 0) {
            sink->start += (size_t)written;
            sink->delivered += (uint32_t)written;
        }
    }
    if (sink->delivered >= options.window / 4) {
        wire_send_number(FRAME_CREDIT, channel->id, sink->delivered);
        sink->delivered = 0;
    }
    if (sink->start < sink->end) {
        channel_wait(channel, fd, POLLOUT);
        return FLOWING;
    }
    sink->start = sink->end = 0;
    return sink->finished ? FINISHED : FLOWING;
}

void sink_release(struct sink *sink) {
    if (sink->bytes) munmap(sink->bytes, options.window);
}

enum flow source_step(int fd, struct channel *channel, enum frame_type type, int64_t *most) {
    if (*most == 0) return FINISHED;
    if (channel->credit <= 0) return FLOWING; /* The next CREDIT wakes the channel. */
    ssize_t size = MAX_PAYLOAD;
    for (int turn = 0; turn < READS_IN_A_STEP && size == MAX_PAYLOAD && channel->credit > 0; turn++) {
        size = read(fd, wire_reserve(), *most < MAX_PAYLOAD ? (size_t)*most : MAX_PAYLOAD);
        if (size < 0 && errno == EAGAIN) break;
        if (size <= 0) return size == 0 ? FINISHED : BROKEN;
        channel_commit(channel, type, (size_t)size);
        *most -= size;
        if (*most == 0) return FINISHED;
    }
    channel_wait(channel, fd, POLLIN);
    return FLOWING;
}
