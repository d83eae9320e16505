#include "relay.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { READS_IN_A_STEP = 4 };

void sink_receive(struct sink *sink, int fd, const struct frame *frame) {
    if (frame->type == FRAME_EOF) sink->finished = true;
    if (frame->type != FRAME_DATA || fd < 0) return;

    ssize_t written = sink->start == sink->end ? write(fd, frame->bytes, frame->size) : 0;
    size_t taken = written > 0 ? (size_t)written : 0; /* sink_step meets any error again. */
    size_t left = frame->size - taken;
    sink->delivered += (uint32_t)taken;
    if (left == 0) return;

    if (!sink->bytes) sink->bytes = allocate_private(sink->window);
    if (sink->end + left > sink->window) {
        memmove(sink->bytes, sink->bytes + sink->start, sink->end - sink->start);
        sink->end -= sink->start;
        sink->start = 0;
    }
    if (sink->end + left > sink->window) fail(EXIT_GUEST_FAILED, "the host sent more than its credit");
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
    if (sink->delivered >= sink->window / 4) {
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
    if (sink->bytes) munmap(sink->bytes, sink->window);
}

/* Never spliced: a program that gave its pages to the pipe may use them again once they are taken out. */
static ssize_t send_output(int fd, struct channel *channel, enum frame_type type, int64_t *most) {
    ssize_t size = read(fd, wire_reserve(), *most < MAX_PAYLOAD ? (size_t)*most : MAX_PAYLOAD);
    if (size > 0) {
        channel_commit(channel, type, (size_t)size);
        *most -= size;
    }
    return size;
}

enum flow source_step(int fd, struct channel *channel, enum frame_type type, int64_t *most) {
    if (most && *most == 0) return FINISHED;
    if (channel->credit <= 0) return FLOWING; /* The next CREDIT wakes the channel. */
    ssize_t size = MAX_PAYLOAD;
    for (int turn = 0; turn < READS_IN_A_STEP && size == MAX_PAYLOAD && channel->credit > 0; turn++) {
        size = most ? send_output(fd, channel, type, most) : channel_send_from(channel, fd);
        if (size < 0 && errno == EAGAIN) break;
        if (size < 0) return BROKEN;
        if (size == 0 || (most && *most == 0)) return FINISHED;
    }
    channel_wait(channel, fd, POLLIN);
    return FLOWING;
}
