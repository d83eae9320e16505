package dev.rivumi.sandbox.guest;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Output;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.TerminalSize;
import dev.rivumi.sandbox.internal.UnreadOutput;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A command that a thread of its own waits for. */
final class StartedCommand implements RunningCommand {
    private final CommandRun run;
    private final boolean hasTerminal;
    private final ChannelOutput stdin;
    private final UnreadOutput stdout;
    private final UnreadOutput stderr;
    private final CompletableFuture<CommandResult> result = new CompletableFuture<>();

    private StartedCommand(CommandRun run, Command command, ChannelOutput stdin) {
        this.run = run;
        this.hasTerminal = command.terminal().isPresent();
        this.stdin = stdin;
        this.stdout = new UnreadOutput(command.maxOutputBytes());
        this.stderr = new UnreadOutput(command.maxOutputBytes());
    }

    static RunningCommand start(GuestLink link, Command command, Map<String, String> sandboxVariables) {
        InputStream input = command.openInput().orElse(null);
        Duration timeout = command.givenTimeout().orElse(CommandRun.LONGEST);
        CommandRun run = CommandRun.open(link, command, sandboxVariables, timeout, true);
        StartedCommand started = new StartedCommand(run, command, new ChannelOutput(run.channel(), input == null));
        link.spawn("command", () -> started.follow(input));
        return started;
    }

    private void follow(@Nullable InputStream input) {
        try {
            CommandResult ended;
            try (stdout;
                    stderr) {
                ended = run.await(input, (isStderr, bytes) -> (isStderr ? stderr : stdout).add(bytes));
            }
            result.complete(ended);
        } catch (RuntimeException | Error e) {
            result.completeExceptionally(e);
        }
    }

    @Override
    public OutputStream stdin() {
        return stdin;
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
        run.channel().sendIfOpen(Frame.Type.INTERRUPT, List.of());
    }

    @Override
    public void resize(int columns, int rows) {
        if (!hasTerminal) {
            throw new IllegalStateException("This command has no terminal. Start it with Command.withTerminal.");
        }
        run.channel().sendIfOpen(Frame.Type.RESIZE, CommandRun.words(new TerminalSize(columns, rows)));
    }

    @Override
    public void kill() {
        run.stop();
    }

    @Override
    public CompletableFuture<CommandResult> result() {
        return result.copy();
    }
}
