package dev.rivumi.sandbox.guest;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.CommandResult.Ending;
import dev.rivumi.sandbox.Output;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.TerminalSize;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One command. The guest enforces its timeout; the host ends a sandbox whose guest does not. */
final class CommandRun {
    private static final List<Ending> ENDINGS = List.of(Ending.EXITED, Ending.TIMED_OUT, Ending.OUT_OF_MEMORY);
    static final Duration LONGEST = Duration.ofDays(366);

    /** Above what a command's pipes can still hold once it is dead. */
    private static final int PIPE_BYTES = 4 << 20;

    private static final int EXIT_CANNOT_RUN = 126;
    private static final int ENOTTY = 25;

    private final GuestLink link;
    private final Channel channel;
    private final Command command;
    private final Duration timeout;
    private final Output.Collector stdout;
    private final Output.Collector stderr;
    private volatile @Nullable Exception inputFailure;

    private CommandRun(GuestLink link, Channel channel, Command command, Duration timeout) {
        this.timeout = timeout;
        this.link = link;
        this.channel = channel;
        this.command = command;
        this.stdout = Output.collector(command.maxOutputBytes());
        this.stderr = Output.collector(command.maxOutputBytes());
    }

    static CommandResult run(GuestLink link, Command command, Map<String, String> sandboxVariables) {
        InputStream input = command.openInput().orElse(null);
        return open(link, command, sandboxVariables, command.timeout(), input != null)
                .await(input, (stderr, bytes) -> {});
    }

    /** Has the guest start the command. Someone must then {@link #await} it. */
    static CommandRun open(
            GuestLink link, Command command, Map<String, String> sandboxVariables, Duration allowed, boolean hasInput) {
        Duration timeout = allowed.compareTo(LONGEST) < 0 ? allowed : LONGEST;
        Map<String, String> variables = new TreeMap<>(sandboxVariables);
        command.terminal().ifPresent(size -> variables.putIfAbsent("TERM", "xterm-256color"));
        variables.putAll(command.variables());
        variables.remove("RIVUMI_GUEST"); // The guest sets it.

        List<String> request = new ArrayList<>();
        request.add(Long.toString(timeout.toMillis() + 1));
        request.add(hasInput ? "1" : "0");
        request.addAll(command.terminal().map(CommandRun::words).orElse(List.of("0", "0")));
        request.add(command.folder());
        request.add(Integer.toString(command.argv().size()));
        request.addAll(command.argv());
        variables.forEach((name, value) -> request.add(name + "=" + value));
        return new CommandRun(link, link.open(Frame.Type.RUN, request), command, timeout);
    }

    static List<String> words(TerminalSize size) {
        return List.of(Integer.toString(size.columns()), Integer.toString(size.rows()));
    }

    Channel channel() {
        return channel;
    }

    /** Feeds it any input, and takes its output until it ends. The observer hears that before the command's listener. */
    CommandResult await(@Nullable InputStream input, Command.OutputListener observer) {
        Thread feeder = null;
        try {
            feeder = input == null ? null : link.spawn("stdin", () -> feed(input));
            return collect(observer);
        } finally {
            stop();
            if (feeder != null) {
                feeder.interrupt();
            }
        }
    }

    private CommandResult collect(Command.OutputListener observer) {
        long overdue =
                System.nanoTime() + timeout.plus(link.maxWait().dividedBy(3)).toNanos();
        WaitBudget last = new WaitBudget(link.maxWait().dividedBy(10));
        long lateBytes = 0;
        Frame exit = null;
        while (true) {
            // A slow listener can make an honest command overdue, so what is still on its way is let in.
            long left = overdue - System.nanoTime();
            WaitBudget budget = left > 0 ? new WaitBudget(Duration.ofNanos(left)) : last;
            Frame frame = exit == null
                    ? channel.poll(budget, Frame.Type.DATA, Frame.Type.STDERR, Frame.Type.EXIT, Frame.Type.END)
                    : channel.poll(budget, Frame.Type.END);
            if (left <= 0 && (frame == null || (lateBytes += frame.cost()) > PIPE_BYTES + link.window())) {
                throw link.unresponsive();
            }
            if (frame == null) {
                continue;
            }
            switch (frame.type()) {
                case EXIT -> exit = frame;
                case END -> {
                    return result(exit, frame.number());
                }
                default -> accept(frame.type() == Frame.Type.STDERR, frame.payload(), observer);
            }
        }
    }

    private void accept(boolean isStderr, byte[] bytes, Command.OutputListener observer) {
        (isStderr ? stderr : stdout).add(bytes, 0, bytes.length);
        observer.onOutput(isStderr, bytes);
        command.listener().ifPresent(listener -> listener.onOutput(isStderr, bytes));
    }

    private CommandResult result(@Nullable Frame exit, int errno) {
        if (inputFailure != null) {
            throw new SandboxException(
                    SandboxException.Kind.FAILED,
                    "The command was killed because its input could not be read.",
                    inputFailure);
        }
        if (exit == null) {
            if (errno == ENOTTY) {
                throw new SandboxException(
                        SandboxException.Kind.UNSUPPORTED,
                        "This sandbox has no terminals, since it lacks /dev/pts. Run the command without one.");
            }
            String why = "rivumi-guest: cannot start a process (errno " + errno + "): the sandbox is at a limit\n";
            return CommandResult.of(EXIT_CANNOT_RUN, Ending.EXITED, Output.of(""), Output.of(why));
        }
        int ending = exit.number() >>> 8;
        if (ending >= ENDINGS.size()) {
            throw link.violation("an unknown ending of a command");
        }
        return CommandResult.of(exit.number() & 0xFF, ENDINGS.get(ending), stdout.toOutput(), stderr.toOutput());
    }

    /** Returns only once the command's processes are gone, even on an interrupted thread. */
    void stop() {
        channel.close();
        WaitBudget budget = link.newBudget();
        boolean interrupted = false;
        while (true) {
            interrupted |= Thread.interrupted();
            try {
                if (!channel.awaitEnd(budget)) {
                    link.unresponsive();
                }
                break;
            } catch (SandboxException interruptedOrEnded) {
                // Either way the next turn decides.
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void feed(InputStream input) {
        byte[] buffer = new byte[Frame.MAX_PAYLOAD];
        try {
            for (int size = read(input, buffer); size >= 0; size = read(input, buffer)) {
                if (size > 0 && !channel.sendData(ByteBuffer.wrap(buffer, 0, size))) {
                    return;
                }
            }
            if (inputFailure == null) {
                channel.sendEof(link.newBudget());
            }
        } catch (SandboxException ignored) {
            // The command or the sandbox is over, and the caller hears which.
        }
    }

    /** Input that was cut short must not look complete to the command, so a failure kills it instead. */
    private int read(InputStream input, byte[] buffer) {
        try {
            return input.read(buffer);
        } catch (IOException | RuntimeException e) {
            if (!channel.hasEnded()) {
                inputFailure = e;
                channel.close();
            }
            return -1;
        }
    }
}
