/* The supervisor: one thread that never waits on anything but the host, so one stalled channel holds up no other. */
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <unistd.h>

#include "commands/command.h"
#include "commands/keeper.h"
#include "commands/tree.h"
#include "confinement/confine.h"
#include "files/files.h"
#include "modes.h"
#include "options.h"
#include "stream/tunnel.h"

enum { WAIT_STREAM, WAIT_SIGNALS, WAIT_CHANNELS };

static const char *own_path;
static bool configured;

static void configure(struct channel *channel) {
    options_parse(channel->words);
    wire_deadline = now_ms() + options.lifetime_ms;
    uint32_t applied = confine_process();
    if (commands_open(own_path)) applied |= HAS_LANDLOCK;
    configured = true;
    channel_send_number(channel, FRAME_READY, applied);
    channel_end(channel, 0, "");
}

static void (*const OPENERS[])(struct channel *) = {
    [FRAME_CONFIGURE] = configure, [FRAME_RUN] = command_run,     [FRAME_KILL_ALL] = command_kill_all,
    [FRAME_WRITE] = files_write,   [FRAME_READ] = files_read,     [FRAME_LIST] = files_list,
    [FRAME_LISTEN] = tunnel_listen, [FRAME_ACCEPT] = tunnel_accept, [FRAME_CHANGES] = files_list_changes,
    [FRAME_CONNECT] = tunnel_connect,
};

static void dispatch(const struct frame *frame) {
    if (configured == (frame->type == FRAME_CONFIGURE)) fail(EXIT_GUEST_FAILED, "expected one handshake, first");
    bool opens = frame->type < COUNT(OPENERS) && OPENERS[frame->type];
    bool requests = opens || frame->type == FRAME_PART;
    struct channel *channel = requests ? channel_request(frame) : channel_find(frame->channel);
    if (!channel) return; /* It ended while this frame was on its way. */

    channel->wake_at = 0;
    if (opens) {
        channel_parse(channel);
        OPENERS[frame->type](channel);
    } else if (frame->type == FRAME_CREDIT) {
        channel->credit += get_u32(frame->bytes);
    } else if (frame->type != FRAME_CANCEL) {
        if (channel->behaviour->receive) channel->behaviour->receive(channel, frame);
    } else if (channel->behaviour->cancel) {
        channel->behaviour->cancel(channel);
    } else {
        channel_end(channel, 0, "");
    }
}

static void step_channels(void) {
    int64_t now = now_ms();
    for (struct channel *channel = channels; channel; channel = channel->next) {
        if (channel->ended || channel->wake_at > now) continue;
        channel->wake_at = NEVER;
        channel->wait_count = 0;
        if (channel->behaviour->step) channel->behaviour->step(channel);
    }
    channels_sweep();
}

/* Waits for something to do, wakes the channels concerned, and returns what was polled. */
static const struct pollfd *wait_for_work(int signals) {
    static struct pollfd *waits;
    static size_t capacity;
    size_t count = WAIT_CHANNELS;
    for (struct channel *channel = channels; channel; channel = channel->next) count += (size_t)channel->wait_count;
    if (count > capacity) {
        free(waits);
        waits = allocate((capacity = 2 * count) * sizeof *waits);
    }

    waits[WAIT_STREAM] = (struct pollfd){STDIN_FILENO, POLLIN, 0};
    waits[WAIT_SIGNALS] = (struct pollfd){signals, POLLIN, 0};
    int64_t until = wire_tend();
    struct pollfd *wait = waits + WAIT_CHANNELS;
    for (struct channel *channel = channels; channel; channel = channel->next) {
        for (int i = 0; i < channel->wait_count; i++) *wait++ = channel->waits[i];
        if (channel->wake_at < until) until = channel->wake_at;
    }
    poll(waits, count, ms_until(until));

    wait = waits + WAIT_CHANNELS;
    for (struct channel *channel = channels; channel; channel = channel->next) {
        for (int i = 0; i < channel->wait_count; i++) {
            if (wait++->revents) channel->wake_at = 0;
        }
    }
    return waits;
}

/* Returns false on a SIGTERM from outside the sandbox, whose sender has no pid in here. */
static bool take_signal(int signals) {
    struct signalfd_siginfo received;
    if (read(signals, &received, sizeof received) != sizeof received) return true;
    if (received.ssi_signo == SIGTERM) return received.ssi_code != SI_USER || received.ssi_pid != 0;
    if (configured) commands_reap();
    return true;
}

int serve(const char *guest_path) {
    confine_hide();
    confine_forget_variables();
    own_path = guest_path[0] == '/' ? guest_path : realpath("/proc/self/exe", NULL);
    must(own_path ? 0 : -1, "find the guest's own path");
    hold_attach();
    umask(0);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    sigset_t handled;
    sigemptyset(&handled);
    sigaddset(&handled, SIGCHLD);
    sigaddset(&handled, SIGTERM);
    sigprocmask(SIG_BLOCK, &handled, NULL);
    int signals = (int)must(signalfd(-1, &handled, SFD_NONBLOCK | SFD_CLOEXEC), "watch signals");
    sigaddset(&handled, KEEPER_INTERRUPT); /* Keepers inherit the mask, so one that has only just begun survives it. */
    sigprocmask(SIG_BLOCK, &handled, NULL);

    wire_open();
    while (now_ms() < wire_deadline) {
        step_channels();
        wire_flush();
        const struct pollfd *ready = wait_for_work(signals);
        if (ready[WAIT_SIGNALS].revents && !take_signal(signals)) break;
        if (ready[WAIT_STREAM].revents && !wire_fill()) break;
        for (struct frame frame; wire_next(&frame);) dispatch(&frame);
    }
    if (configured) tree_kill();
    return 0;
}
