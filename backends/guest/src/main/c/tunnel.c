#include "tunnel.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "relay.h"

enum { BACKLOG = 1024, RETRY_MS = 100 };

struct connection {
    int listener, fd;
    struct sink sink;
    bool read_all, wrote_all;
};

static void close_listener(struct channel *channel) {
    discard(channel->state);
}

static const struct behaviour LISTENER = {.release = close_listener};

void tunnel_listen(struct channel *channel) {
    int *fd = channel_begin(channel, &LISTENER, sizeof *fd);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    *fd = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (*fd < 0 || bind(*fd, (struct sockaddr *)&address, size) < 0 || listen(*fd, BACKLOG) < 0 ||
        getsockname(*fd, (struct sockaddr *)&address, &size) < 0) {
        channel_end(channel, errno, "");
    } else {
        channel_send_number(channel, FRAME_READY, ntohs(address.sin_port));
    }
}

static bool take_connection(struct channel *channel, struct connection *connection) {
    connection->fd = accept4(connection->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (connection->fd >= 0) {
        setsockopt(connection->fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        channel_send_number(channel, FRAME_READY, 0);
    } else if (errno == EAGAIN) {
        channel_wait(channel, connection->listener, POLLIN);
    } else {
        channel->wake_at = now_ms() + RETRY_MS;
    }
    return connection->fd >= 0;
}

static void step(struct channel *channel) {
    struct connection *connection = channel->state;
    if (connection->fd < 0 && !take_connection(channel, connection)) return;

    enum flow in = FLOWING, out = FLOWING;
    if (!connection->read_all) in = source_step(connection->fd, channel, FRAME_DATA, &(int64_t){INT64_MAX});
    if (in == FINISHED) {
        connection->read_all = true;
        wire_reserve();
        channel_commit(channel, FRAME_EOF, 0);
    }
    if (!connection->wrote_all) out = sink_step(&connection->sink, connection->fd, channel);
    if (out == FINISHED) {
        connection->wrote_all = true;
        shutdown(connection->fd, SHUT_WR);
    }
    if (in == BROKEN || out == BROKEN) {
        channel_end(channel, ECONNRESET, "");
    } else if (connection->read_all && connection->wrote_all) {
        channel_end(channel, 0, "");
    }
}

static void receive(struct channel *channel, const struct frame *frame) {
    struct connection *connection = channel->state;
    sink_receive(&connection->sink, connection->fd, frame);
}

/* A reset, so that the client cannot take a stream that was cut for one that was complete. */
static void cancel(struct channel *channel) {
    struct connection *connection = channel->state;
    setsockopt(connection->fd, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1}, sizeof(struct linger));
    channel_end(channel, ECONNRESET, "");
}

static void release(struct channel *channel) {
    struct connection *connection = channel->state;
    discard(&connection->fd);
    sink_release(&connection->sink);
}

void tunnel_accept(struct channel *channel) {
    static const struct behaviour CONNECTION = {receive, step, cancel, release};
    struct channel *listener = channel_find((uint32_t)number(channel->words[0]));
    if (!listener || listener->behaviour != &LISTENER) {
        channel_end(channel, EBADF, "");
        return;
    }
    struct connection *connection = channel_begin(channel, &CONNECTION, sizeof *connection);
    *connection = (struct connection){.listener = *(int *)listener->state, .fd = -1};
}
