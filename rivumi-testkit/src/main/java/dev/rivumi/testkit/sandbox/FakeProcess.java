package dev.rivumi.testkit.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.CommandResult.Ending;
import dev.rivumi.sandbox.Output;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.TerminalSize;
import dev.rivumi.sandbox.internal.SandboxThreads;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.ServerSocketChannel;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/**
 * What a running {@link FakeProgram} sees. Once its command has been killed, the methods that would change anything
 * throw {@link CancellationException}.
 */
public final class FakeProcess {
    private static final int KILLED = 137;
    private static final int INTERRUPTED = 130;

    /** Odd and small, so that a listener which assumes whole lines or characters fails. */
    private static final int PIECE_BYTES = 5;

    /** A clock tells nobody that it has been moved. */
    private static final long MILLIS_BETWEEN_LOOKS = 5;

    private record Exit(int code, Ending ending) {}

    private final FakeSandbox sandbox;
    private final Command command;
    private final Clock clock;
    private final Instant started;
    private final Deadline realTimeout;
    private final InputStream stdin;
    private final Output.Collector stdout;
    private final Output.Collector stderr;
    private final CompletableFuture<Exit> exit = new CompletableFuture<>();
    private final Object outputLock = new Object();
    private volatile Optional<TerminalSize> terminal;
    private volatile Runnable interruptHandler = () -> exit.complete(new Exit(INTERRUPTED, Ending.EXITED));

    FakeProcess(FakeSandbox sandbox, Command command, Clock clock) {
        this.sandbox = sandbox;
        this.clock = clock;
        this.started = clock.instant();
        this.command = command;
        this.realTimeout = Deadline.after(command.timeout());
        this.stdin = command.openInput().orElseGet(InputStream::nullInputStream);
        this.terminal = command.terminal();
        this.stdout = Output.collector(command.maxOutputBytes());
        this.stderr = Output.collector(command.maxOutputBytes());
    }

    /** Returns the program and its arguments. */
    public List<String> argv() {
        return command.argv();
    }

    /** Returns its whole environment: the defaults, the sandbox's variables and the command's. */
    public Map<String, String> variables() {
        Map<String, String> variables =
                new HashMap<>(Map.of("PATH", "/usr/bin:/bin", "HOME", Sandbox.HOME, "LANG", "C.UTF-8"));
        variables.putAll(sandbox.spec().variables());
        variables.putAll(command.variables());
        return Map.copyOf(variables);
    }

    /** Returns its standard input. */
    public InputStream stdin() {
        return stdin;
    }

    /** Returns the present size of its terminal, if it has one. All its output is then standard output. */
    public Optional<TerminalSize> terminal() {
        return terminal;
    }

    /** Handles interrupts from now on, on the thread that sends them. Without a handler, one ends the command with 130. */
    public void onInterrupt(Runnable handler) {
        interruptHandler = handler;
    }

    /** Listens on a port of its sandbox until the command ends. What {@link Sandbox#connect} makes arrives there. */
    public ServerSocketChannel listen(int port) throws IOException {
        return sandbox().ports().listen(port, exit);
    }

    /** Returns the files of its sandbox. */
    public FakeFiles files() {
        return sandbox().files();
    }

    /** Returns the sandbox that it runs in. */
    public FakeSandbox sandbox() {
        requireRunning();
        return sandbox;
    }

    /** Writes to standard output. */
    public void print(String text) {
        emit(false, text.getBytes(UTF_8));
    }

    /** Writes to standard error. */
    public void printError(String text) {
        emit(terminal.isEmpty(), text.getBytes(UTF_8));
    }

    /** Ends the command as the memory limit would, and returns its status: {@code return process.outOfMemory()}. */
    public int outOfMemory() {
        exit.complete(new Exit(KILLED, Ending.OUT_OF_MEMORY));
        return KILLED;
    }

    /** Ends the command as its timeout would, without the wait, and returns its status: {@code return process.timeOut()}. */
    public int timeOut() {
        exit.complete(new Exit(KILLED, Ending.TIMED_OUT));
        return KILLED;
    }

    CommandResult run(FakeProgram program, Consumer<AssertionError> failures) {
        Thread thread = SandboxThreads.start("fake-command", () -> execute(program, failures));
        try {
            Exit ended = await();
            synchronized (outputLock) {
                return CommandResult.of(ended.code(), ended.ending(), stdout.toOutput(), stderr.toOutput());
            }
        } finally {
            thread.interrupt();
        }
    }

    void interrupt() {
        if (!exit.isDone()) {
            interruptHandler.run();
        }
    }

    void resize(TerminalSize size) {
        if (terminal.isEmpty()) {
            throw new IllegalStateException("This command has no terminal. Start it with Command.withTerminal.");
        }
        terminal = Optional.of(size);
    }

    void kill() {
        exit.complete(new Exit(KILLED, Ending.EXITED));
    }

    private Exit await() {
        try {
            while (true) {
                try {
                    return exit.get(MILLIS_BETWEEN_LOOKS, TimeUnit.MILLISECONDS);
                } catch (TimeoutException stillRunning) {
                    sandbox.endIfTooOld();
                    timeOutIfDue();
                }
            }
        } catch (InterruptedException e) {
            kill();
            synchronized (outputLock) {
                throw SandboxThreads.interrupted();
            }
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException fromListener) {
                throw fromListener;
            }
            throw new AssertionError(e.getCause());
        }
    }

    /** Real time counts too, so that a program which hangs cannot hang its test. */
    private void timeOutIfDue() {
        if (Duration.between(started, clock.instant()).compareTo(command.timeout()) >= 0 || realTimeout.passed()) {
            timeOut();
        }
    }

    private void execute(FakeProgram program, Consumer<AssertionError> failures) {
        int code = 1;
        try {
            code = program.run(this) & 0xff;
        } catch (AssertionError e) {
            failures.accept(e);
        } catch (Exception e) {
            deliver(terminal.isEmpty(), (e + "\n").getBytes(UTF_8));
        } finally {
            timeOutIfDue();
            exit.complete(new Exit(code, Ending.EXITED));
        }
    }

    private void emit(boolean toStderr, byte[] bytes) {
        deliver(toStderr, bytes);
        requireRunning();
    }

    private void deliver(boolean toStderr, byte[] bytes) {
        int step = command.listener().isPresent() ? PIECE_BYTES : bytes.length;
        for (int at = 0; at < bytes.length; at += step) {
            byte[] piece = Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + step));
            synchronized (outputLock) {
                if (exit.isDone()) {
                    return;
                }
                (toStderr ? stderr : stdout).add(piece, 0, piece.length);
                try {
                    command.listener().ifPresent(listener -> listener.onOutput(toStderr, piece));
                } catch (RuntimeException | AssertionError e) {
                    exit.completeExceptionally(e);
                }
            }
        }
    }

    private void requireRunning() {
        timeOutIfDue();
        if (exit.isDone()) {
            throw new CancellationException("The command has ended.");
        }
    }
}
