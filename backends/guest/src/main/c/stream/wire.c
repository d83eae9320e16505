#include "wire.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "commands/usage.h"
#include "options.h"

enum { HEADER = 8, BUFFER = 4 * (HEADER + MAX_PAYLOAD), HANDSHAKE_MS = 300000 };
enum { NARROW_PIPE = 64 << 10, WIDE_PIPE = 512 << 10, WIDE_FOR_MS = 1000 };

/* Volatile keeps it in one piece in the binary, where the build looks for it. */
static const char *volatile const GREETING = "rivumi-guest " BUILD_ID "\n";

int64_t wire_deadline;

static uint8_t *input, *output;
static size_t input_start, input_end, output_end;
static uint32_t unacknowledged;
static int64_t narrow_at = NEVER;

/* Holds spliced pages until their frame's header is out. It is open only while the pipes are wide. */
static int carrier[2] = {-1, -1};

/* Fails harmlessly if the stream is no pipe. */
static void size_pipes(int bytes) {
    for (int fd = STDIN_FILENO; fd <= STDOUT_FILENO; fd++) fcntl(fd, F_SETPIPE_SZ, bytes);
}

/* A pipe that holds less than a frame costs a switch of process for each part of one. */
static void note_bulk(void) {
    if (narrow_at == NEVER) {
        size_pipes(WIDE_PIPE);
        if (options.direct_pipes && pipe2(carrier, O_CLOEXEC) < 0) carrier[0] = carrier[1] = -1;
    }
    narrow_at = now_ms() + WIDE_FOR_MS;
}

int64_t wire_tend(void) {
    if (now_ms() >= narrow_at) {
        size_pipes(NARROW_PIPE); /* All of a user's pipes share one allowance. */
        discard(&carrier[0]);
        discard(&carrier[1]);
        narrow_at = NEVER;
    }
    return narrow_at < wire_deadline ? narrow_at : wire_deadline;
}

uint32_t get_u32(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

uint8_t *put_u32(uint8_t *bytes, uint32_t value) {
    for (int shift = 24; shift >= 0; shift -= 8) *bytes++ = (uint8_t)(value >> shift);
    return bytes;
}

void wire_open(void) {
    for (int fd = STDIN_FILENO; fd <= STDOUT_FILENO; fd++) {
        must(fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK), "set up the stream");
    }
    input = allocate_private(BUFFER);
    output = allocate_private(BUFFER);
    output_end = strlen(GREETING);
    memcpy(output, GREETING, output_end);
    wire_deadline = now_ms() + HANDSHAKE_MS;
}

bool wire_fill(void) {
    memmove(input, input + input_start, input_end - input_start);
    input_end -= input_start;
    input_start = 0;
    ssize_t size = read(STDIN_FILENO, input + input_end, BUFFER - input_end);
    if (size <= 0) return size < 0 && (errno == EAGAIN || errno == EINTR);
    if (size > NARROW_PIPE / 2) note_bulk();
    input_end += (size_t)size;
    unacknowledged += (uint32_t)size;
    if (!options.direct_pipes && unacknowledged >= options.window / 4) {
        wire_send_number(FRAME_ACK, 0, unacknowledged);
        unacknowledged = 0;
    }
    return true;
}

bool wire_next(struct frame *frame) {
    const uint8_t *header = input + input_start;
    if (input_end - input_start < HEADER) return false;
    size_t size = get_u32(header) & 0xFFFFFF;
    if (size > MAX_PAYLOAD) fail(EXIT_GUEST_FAILED, "the host sent a frame that is too long");
    if (input_end - input_start < HEADER + size) return false;
    *frame = (struct frame){header[0], get_u32(header + 4), header + HEADER, size};
    input_start += HEADER + size;
    return true;
}

uint8_t *wire_reserve(void) {
    if (BUFFER - output_end < HEADER + MAX_PAYLOAD) wire_flush();
    return output + output_end + HEADER;
}

static void put_header(enum frame_type type, uint32_t channel, size_t size) {
    put_u32(put_u32(output + output_end, (uint32_t)type << 24 | (uint32_t)size), channel);
    output_end += HEADER;
}

void wire_commit(enum frame_type type, uint32_t channel, size_t size) {
    put_header(type, channel, size);
    output_end += size;
}

void wire_send_number(enum frame_type type, uint32_t channel, uint32_t value) {
    put_u32(wire_reserve(), value);
    wire_commit(type, channel, 4);
}

/* Waits if a write found no room. Returns how many bytes it wrote. */
static size_t progress(ssize_t written) {
    if (written >= 0) return (size_t)written;
    /* A host that has hung up may never read again. */
    struct pollfd waits[] = {{STDOUT_FILENO, POLLOUT, 0}, {STDIN_FILENO, POLLRDHUP, 0}};
    bool broken = errno != EAGAIN && errno != EINTR;
    int64_t until = usage_watch_memory(wire_deadline); /* Commands go on while the host is paused. */
    if (broken || (poll(waits, COUNT(waits), ms_until(until)) > 0 && waits[1].revents)) wire_deadline = 0;
    return 0;
}

void wire_flush(void) {
    if (output_end > NARROW_PIPE / 2) note_bulk();
    for (size_t sent = 0; sent < output_end && now_ms() < wire_deadline;) {
        sent += progress(write(STDOUT_FILENO, output + sent, output_end - sent));
    }
    output_end = 0;
}

static void send_carried(uint32_t channel, size_t size) {
    wire_reserve();
    put_header(FRAME_DATA, channel, size);
    wire_flush();
    if (size > NARROW_PIPE / 2) note_bulk();
    for (size_t sent = 0; sent < size && now_ms() < wire_deadline;) {
        sent += progress(splice(carrier[0], NULL, STDOUT_FILENO, NULL, size - sent, SPLICE_F_NONBLOCK));
    }
}

ssize_t wire_send_from(int fd, uint32_t channel) {
    ssize_t size = carrier[1] < 0 ? 0 : splice(fd, NULL, carrier[1], NULL, MAX_PAYLOAD, SPLICE_F_NONBLOCK);
    if (size > 0) {
        send_carried(channel, (size_t)size);
    } else if (size == 0 || errno == EAGAIN || errno == EINVAL) {
        /* Only a read gets past TCP's urgent byte, and some file systems cannot splice. */
        size = read(fd, wire_reserve(), MAX_PAYLOAD);
        if (size > 0) wire_commit(FRAME_DATA, channel, (size_t)size);
    }
    return size;
}
