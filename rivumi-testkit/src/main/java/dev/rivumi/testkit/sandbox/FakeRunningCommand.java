package dev.rivumi.testkit.sandbox;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Output;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.TerminalSize;
import dev.rivumi.sandbox.internal.SandboxThreads;
import dev.rivumi.sandbox.internal.UnreadOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A fake process that was started, and that a thread of its own waits for. */
final class FakeRunningCommand implements RunningCommand {
    private final UnreadOutput stdout;
    private final UnreadOutput stderr;
    private final Pipe input;
    private final FakeProcess process;
    private final CompletableFuture<CommandResult> result = new CompletableFuture<>();

    FakeRunningCommand(
            Command command, Function<Command, FakeProcess> admit, Function<FakeProcess, CommandResult> await) {
        stdout = new UnreadOutput(command.maxOutputBytes());
        stderr = new UnreadOutput(command.maxOutputBytes());
        Optional<InputStream> ownInput = command.openInput();
        try {
            input = Pipe.open();
            if (ownInput.isPresent()) {
                input.sink().close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        process = admit.apply(command.withStdin(ownInput.orElse(Channels.newInputStream(input.source())))
                .withTimeout(command.givenTimeout().orElse(ChronoUnit.FOREVER.getDuration()))
                .withListener((isStderr, bytes) -> {
                    (isStderr ? stderr : stdout).add(bytes);
                    command.listener().ifPresent(listener -> listener.onOutput(isStderr, bytes));
                }));
        SandboxThreads.start("fake-started-command", () -> follow(await));
    }

    private void follow(Function<FakeProcess, CommandResult> await) {
        try {
            CommandResult ended;
            try (stdout;
                    stderr;
                    Pipe.SourceChannel source = input.source();
                    Pipe.SinkChannel sink = input.sink()) {
                ended = await.apply(process);
            }
            result.complete(ended);
        } catch (IOException | RuntimeException | AssertionError e) {
            result.completeExceptionally(e);
        }
    }

    @Override
    public OutputStream stdin() {
        return Channels.newOutputStream(input.sink());
    }

    @Override
    public Output readStdout(Duration wait) {
        return stdout.take(wait);
    }

    @Override
    public Output readStderr(Duration wait) {
        return stderr.take(wait);
    }

    @Override
    public void interrupt() {
        process.interrupt();
    }

    @Override
    public void resize(int columns, int rows) {
        process.resize(new TerminalSize(columns, rows));
    }

    @Override
    public void kill() {
        process.kill();
    }

    @Override
    public CompletableFuture<CommandResult> result() {
        return result.copy();
    }
}
