#include "command.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "confinement/landlock.h"
#include "keeper.h"
#include "options.h"
#include "stream/relay.h"
#include "terminal.h"
#include "tree.h"
#include "usage.h"

enum ending { EXITED, TIMED_OUT, OUT_OF_MEMORY };
enum { WORD_TIMEOUT, WORD_HAS_INPUT, WORD_COLUMNS, WORD_ROWS, WORD_FOLDER, WORD_COUNT, WORD_ARGV };
enum { KEEPER_GRACE_MS = 5000, WATCH_EVERY_MS = 50, TERMINAL_HOLDS = 1 << 20 };

struct command {
    pid_t keeper; /* 0 once it is reaped. */
    int status;
    enum ending ending;
    int pipes[3];      /* Our ends of the standard streams. */
    int64_t unread[3]; /* How much more of each output is worth reading. */
    int first_output;
    struct sink input;
    int64_t deadline;
    int64_t oom_kills_before;
    int64_t type_end_at;
    bool has_terminal, stopping, late, flooded;
};

static const struct behaviour COMMAND;
static int fence, file_rules;
static char guest_variable[PATH_MAX + 16];
static bool keeper_was_killed;

static void note_exit(pid_t child, int status) {
    for (struct channel *channel = channels; channel; channel = channel->next) {
        struct command *command = channel->state;
        if (channel->behaviour != &COMMAND || command->keeper != child) continue;
        keeper_was_killed |= WIFSIGNALED(status);
        command->keeper = 0;
        command->status = exit_status(status);
        if (command->late && command->status == EXIT_KILLED) {
            command->ending = TIMED_OUT;
        } else if (command->status != 0 && usage_oom_kills() > command->oom_kills_before) {
            command->ending = OUT_OF_MEMORY;
        }
        /* A pipe that was handed to another command may never close, so take only what is in it now. */
        for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
            int waiting = 0;
            ioctl(command->pipes[stream], FIONREAD, &waiting);
            command->unread[stream] = command->has_terminal ? TERMINAL_HOLDS : waiting; /* It counts only a part. */
        }
        channel->wake_at = 0;
    }
}

static void kill_all(void) {
    tree_kill();
    keeper_was_killed = false;
}

static void stop(struct command *command) {
    if (!command->keeper || command->stopping) return;
    kill(command->keeper, SIGTERM);
    command->stopping = true;
    command->deadline = now_ms() + KEEPER_GRACE_MS;
}

static void enforce_limits(struct command *command) {
    if (usage_too_many_files()) {
        for (struct channel *other = channels; other; other = other->next) {
            struct command *running = other->state;
            if (other->behaviour == &COMMAND && running->keeper) running->flooded = true;
        }
        kill_all();
        usage_too_many_files(); /* What they added while being killed must not be blamed on the next command. */
    }
    if (!command->keeper || now_ms() < command->deadline) return;
    if (command->stopping) {
        kill_all(); /* Without Landlock's scopes, a command can stop its keeper. */
    } else {
        command->late = true;
        stop(command);
    }
}

static void finish(struct channel *channel, const struct command *command) {
    if (command->flooded) {
        char *note = (char *)wire_reserve();
        int size = sprintf(note, "\nrivumi-guest: killed, because the sandbox holds over %lld files\n",
                           (long long)options.max_files);
        channel_commit(channel, FRAME_STDERR, (size_t)size);
    }
    channel_send_number(channel, FRAME_EXIT, (uint32_t)command->ending << 8 | (uint32_t)command->status);
    channel_end(channel, 0, "");
}

static void step_input(struct channel *channel, struct command *command) {
    int *fd = &command->pipes[STDIN_FILENO];
    if (*fd < 0) return;
    enum flow flow = sink_step(&command->input, *fd, channel);
    if (flow == BROKEN) wire_send_number(FRAME_INPUT_CLOSED, channel->id, 0);
    if (flow == FINISHED && command->has_terminal) {
        if (now_ms() < command->type_end_at) return;
        terminal_type_end(*fd);
        command->type_end_at = now_ms() + WATCH_EVERY_MS;
    } else if (flow != FLOWING) {
        discard(fd);
    }
}

static void step_output(struct channel *channel, struct command *command, int stream) {
    int *fd = &command->pipes[stream];
    if (*fd < 0) return;
    int64_t *unread = &command->unread[stream], before = *unread;
    bool is_last_read = !command->keeper && channel->credit > 0;
    enum flow flow = source_step(*fd, channel, stream == STDOUT_FILENO ? FRAME_DATA : FRAME_STDERR, unread);
    if (flow != FLOWING || (is_last_read && *unread == before)) discard(fd);
}

static void step(struct channel *channel) {
    struct command *command = channel->state;
    int *pipes = command->pipes;
    enforce_limits(command);

    step_input(channel, command);
    command->first_output ^= 1; /* Taking turns, so that a flood on one stream cannot use all the credit. */
    for (int turn = 0; turn < 2; turn++) step_output(channel, command, STDOUT_FILENO + (turn ^ command->first_output));

    if (command->keeper) {
        int64_t next_look = usage_watch_memory(now_ms() + WATCH_EVERY_MS);
        channel->wake_at = next_look < command->deadline ? next_look : command->deadline;
    } else if (pipes[STDOUT_FILENO] < 0 && pipes[STDERR_FILENO] < 0) {
        finish(channel, command);
    } else if (channel->credit > 0) {
        channel->wake_at = 0; /* Only a read tells that a terminal is empty. */
    }
}

static void receive(struct channel *channel, const struct frame *frame) {
    struct command *command = channel->state;
    int output = command->pipes[STDOUT_FILENO];
    if (frame->type == FRAME_RESIZE) {
        const char *columns = (const char *)frame->bytes;
        terminal_resize(output, columns, columns + strlen(columns) + 1);
    } else if (frame->type != FRAME_INTERRUPT) {
        sink_receive(&command->input, command->pipes[STDIN_FILENO], frame);
    } else if (command->keeper && !(command->has_terminal && terminal_interrupt(output))) {
        kill(command->keeper, KEEPER_INTERRUPT);
    }
}

/* The channel ends only when the keeper has, so that END tells the host that the tree is gone. */
static void cancel(struct channel *channel) {
    struct command *command = channel->state;
    stop(command);
    discard(&command->pipes[STDOUT_FILENO]);
    discard(&command->pipes[STDERR_FILENO]);
}

static void release(struct channel *channel) {
    struct command *command = channel->state;
    for (int stream = 0; stream < 3; stream++) discard(&command->pipes[stream]);
    sink_release(&command->input);
}

static const struct behaviour COMMAND = {receive, step, cancel, release};

static _Noreturn void become_keeper(char **words, const int streams[3], bool has_terminal, pid_t supervisor) {
    for (int stream = 0; stream < 3; stream++) must(dup2(streams[stream], stream), "connect a stream");
    umask(022);

    /* Shift the arguments down over their count, to make room for the NULL that ends them. */
    size_t count = (size_t)number(words[WORD_COUNT]);
    char **argv = memmove(words + WORD_COUNT, words + WORD_ARGV, count * sizeof(char *));
    argv[count] = NULL;
    char **environment = argv + count + 1, **end = environment;
    while (*end) end++;
    *end = guest_variable;
    keep(&(struct job){argv, environment, words[WORD_FOLDER], fence, file_rules, has_terminal}, supervisor);
}

/* Each of these returns 0 or an errno, and leaves what it could not open at -1. */
static int open_pipes(int ours[3], int theirs[3]) {
    for (int stream = 0; stream < 3; stream++) {
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) < 0) return errno;
        ours[stream] = ends[stream == STDIN_FILENO];
        theirs[stream] = ends[stream != STDIN_FILENO];
        fcntl(ours[stream], F_SETFL, O_NONBLOCK);
    }
    return 0;
}

static int open_terminal(int ours[3], int theirs[3], char **words) {
    int error = terminal_open(&ours[STDOUT_FILENO], &theirs[STDOUT_FILENO]);
    if (error) return error;
    terminal_resize(ours[STDOUT_FILENO], words[WORD_COLUMNS], words[WORD_ROWS]);
    ours[STDIN_FILENO] = fcntl(ours[STDOUT_FILENO], F_DUPFD_CLOEXEC, 0);
    theirs[STDIN_FILENO] = fcntl(theirs[STDOUT_FILENO], F_DUPFD_CLOEXEC, 0);
    theirs[STDERR_FILENO] = fcntl(theirs[STDOUT_FILENO], F_DUPFD_CLOEXEC, 0);
    return theirs[STDERR_FILENO] < 0 ? errno : 0;
}

void command_run(struct channel *channel) {
    struct command *command = channel_begin(channel, &COMMAND, sizeof *command);
    command->deadline = now_ms() + number(channel->words[WORD_TIMEOUT]);
    command->input.window = options.window;
    command->input.finished = !number(channel->words[WORD_HAS_INPUT]);
    command->oom_kills_before = usage_oom_kills();
    command->has_terminal = number(channel->words[WORD_COLUMNS]) > 0;

    int theirs[3];
    for (int stream = 0; stream < 3; stream++) {
        command->pipes[stream] = theirs[stream] = -1;
        command->unread[stream] = INT64_MAX;
    }
    int error = command->has_terminal ? open_terminal(command->pipes, theirs, channel->words)
                                      : open_pipes(command->pipes, theirs);
    pid_t supervisor = getpid(), keeper = error ? -1 : fork();
    if (keeper == 0) become_keeper(channel->words, theirs, command->has_terminal, supervisor);
    if (keeper < 0 && !error) error = errno;
    for (int stream = 0; stream < 3; stream++) discard(&theirs[stream]);
    if (error) {
        channel_end(channel, error, "");
    } else {
        command->keeper = keeper;
    }
}

void command_kill_all(struct channel *channel) {
    kill_all();
    channel_end(channel, 0, "");
}

static bool any_running(void) {
    for (struct channel *channel = channels; channel; channel = channel->next) {
        if (channel->behaviour == &COMMAND && ((struct command *)channel->state)->keeper) return true;
    }
    return false;
}

void commands_reap(void) {
    /* Only where keepers cannot adopt is a child left when no command runs. */
    if (tree_reap() && !any_running()) kill_all();
    /* Its orphans can no longer be told from those of other commands. */
    if (keeper_was_killed) kill_all();
}

bool commands_open(const char *guest_path) {
    snprintf(guest_variable, sizeof guest_variable, "RIVUMI_GUEST=%s", guest_path);
    usage_open();
    fence = landlock_fence();
    file_rules = landlock_files();
    tree_adopt(fence, note_exit);
    return file_rules >= 0;
}
