#include "channel.h"

#include <stdlib.h>
#include <string.h>

#include "options.h"

/* A frame costs more than its payload, so that empty ones cannot fill the host's memory. */
enum { FRAME_COST = 64 };

struct channel *channels;

struct channel *channel_find(uint32_t id) {
    struct channel *channel = channels;
    while (channel && (channel->id != id || channel->ended)) channel = channel->next;
    return channel;
}

struct channel *channel_request(const struct frame *frame) {
    static const struct behaviour unopened;
    struct channel *channel = channel_find(frame->channel);
    if (!channel) {
        channel = allocate(sizeof *channel);
        *channel = (struct channel){.next = channels, .id = frame->channel, .behaviour = &unopened};
        channel->credit = (int64_t)options.window / 2;
        channels = channel;
    }
    channel->request = realloc(channel->request, channel->request_size + frame->size + 1);
    must(channel->request ? 0 : -1, "allocate memory");
    memcpy(channel->request + channel->request_size, frame->bytes, frame->size);
    channel->request_size += frame->size;
    return channel;
}

void channel_parse(struct channel *channel) {
    size_t count = 0;
    for (size_t i = 0; i < channel->request_size; i++) count += channel->request[i] == '\0';
    channel->words = allocate((count + 2) * sizeof(char *));
    char *word = channel->request;
    for (size_t i = 0; i < count; i++, word += strlen(word) + 1) channel->words[i] = word;
}

void *channel_begin(struct channel *channel, const struct behaviour *behaviour, size_t state_size) {
    channel->behaviour = behaviour;
    return channel->state = allocate(state_size);
}

void channel_wait(struct channel *channel, int fd, short events) {
    channel->waits[channel->wait_count++] = (struct pollfd){fd, events, 0};
}

void channel_commit(struct channel *channel, enum frame_type type, size_t size) {
    channel->credit -= (int64_t)size + FRAME_COST;
    wire_commit(type, channel->id, size);
}

ssize_t channel_send_from(struct channel *channel, int fd) {
    ssize_t size = wire_send_from(fd, channel->id);
    if (size > 0) channel->credit -= size + FRAME_COST;
    return size;
}

void channel_send_number(struct channel *channel, enum frame_type type, uint32_t value) {
    put_u32(wire_reserve(), value);
    channel_commit(channel, type, 4);
}

void channel_end(struct channel *channel, int error, const char *path) {
    size_t size = strlen(path);
    memcpy(put_u32(wire_reserve(), (uint32_t)error), path, size);
    channel_commit(channel, FRAME_END, 4 + size);
    channel->ended = true;
    if (channel->behaviour->release) channel->behaviour->release(channel);
}

void channels_sweep(void) {
    for (struct channel **link = &channels; *link;) {
        struct channel *channel = *link;
        if (!channel->ended) {
            link = &channel->next;
            continue;
        }
        *link = channel->next;
        free(channel->state);
        free(channel->words);
        free(channel->request);
        free(channel);
    }
}
