#include "tunnel.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "options.h"
#include "relay.h"

enum { BACKLOG = 1024, RETRY_MS = 100, CONNECT_MS = 10000, LINGER_MS = 30000, MAX_INWARD = 256 };
enum { INWARD_WINDOW = 1 << 20 }; /* Channel.java has it too. */

struct connection {
    int listener, fd;
    struct sink sink;
    bool read_all, wrote_all;

    /* Only for a connection that the host asked for. */
    uint16_t port;
    bool connected, tried_ipv6;
    int64_t give_up_at;
};

static int inward_count;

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

static void carry(struct channel *channel, struct connection *connection) {
    enum flow in = FLOWING, out = FLOWING;
    if (!connection->read_all) in = source_step(connection->fd, channel, FRAME_DATA, NULL);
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

static void step(struct channel *channel) {
    struct connection *connection = channel->state;
    if (connection->fd >= 0 || take_connection(channel, connection)) carry(channel, connection);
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
    *connection = (struct connection){.listener = *(int *)listener->state, .fd = -1, .sink.window = options.window};
}

/* Begins to connect, or says how that has gone. Returns 0 or an errno. */
static int dial(struct connection *connection) {
    struct sockaddr_in four = {.sin_family = AF_INET, .sin_port = htons(connection->port)};
    struct sockaddr_in6 six = {.sin6_family = AF_INET6, .sin6_port = four.sin_port, .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    four.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    struct sockaddr *address = connection->tried_ipv6 ? (struct sockaddr *)&six : (struct sockaddr *)&four;
    socklen_t size = connection->tried_ipv6 ? sizeof six : sizeof four;

    if (connection->fd < 0) connection->fd = socket(address->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (connection->fd < 0 || (connect(connection->fd, address, size) < 0 && errno != EISCONN)) return errno;
    /* A socket that happens to be given the port that it calls connects to itself. */
    if (getsockname(connection->fd, address, &size) < 0) return errno;
    return ntohs(connection->tried_ipv6 ? six.sin6_port : four.sin_port) == connection->port ? ECONNREFUSED : 0;
}

static void establish(struct channel *channel, struct connection *connection) {
    int error = dial(connection);
    if (error == ECONNREFUSED && !connection->tried_ipv6) { /* Node's "localhost", for one, can be ::1 alone. */
        discard(&connection->fd);
        connection->tried_ipv6 = true;
        error = dial(connection);
    }
    if (error == EINPROGRESS || error == EALREADY) {
        channel_wait(channel, connection->fd, POLLOUT);
    } else if (error) {
        channel_end(channel, connection->tried_ipv6 ? ECONNREFUSED : error, "");
    } else {
        setsockopt(connection->fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        connection->connected = true;
        connection->give_up_at = NEVER;
        channel_send_number(channel, FRAME_READY, 0);
    }
}

static void step_inward(struct channel *channel) {
    struct connection *connection = channel->state;
    if (now_ms() >= connection->give_up_at) {
        channel_end(channel, ETIMEDOUT, "");
        return;
    }
    if (!connection->connected) establish(channel, connection);
    if (connection->connected) carry(channel, connection);
    channel->wake_at = connection->give_up_at;
}

/* What the host wrote before it closed is still delivered, as on a socket. */
static void cancel_inward(struct channel *channel) {
    struct connection *connection = channel->state;
    if (!connection->sink.finished) {
        cancel(channel);
        return;
    }
    connection->read_all = true;
    connection->give_up_at = now_ms() + LINGER_MS;
}

static void release_inward(struct channel *channel) {
    inward_count--;
    release(channel);
}

void tunnel_connect(struct channel *channel) {
    static const struct behaviour INWARD = {receive, step_inward, cancel_inward, release_inward};
    struct connection *connection = channel_begin(channel, &INWARD, sizeof *connection);
    *connection = (struct connection){
        .fd = -1, .port = (uint16_t)number(channel->words[0]), .give_up_at = now_ms() + CONNECT_MS};
    connection->sink.window = options.window > INWARD_WINDOW ? options.window : INWARD_WINDOW;
    if (++inward_count > MAX_INWARD) channel_end(channel, EMFILE, ""); /* Commands need descriptors too. */
}
