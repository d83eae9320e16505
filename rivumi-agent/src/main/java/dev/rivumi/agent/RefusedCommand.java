package dev.rivumi.agent;

import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Output;
import dev.rivumi.sandbox.RunningCommand;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;

/** A command that a hook did not let start. It looks like one that ended at once and said why. */
final class RefusedCommand implements RunningCommand {
    private final CommandResult refusal;
    private final AtomicReference<Output> unread;

    RefusedCommand(CommandResult refusal) {
        this.refusal = refusal;
        this.unread = new AtomicReference<>(refusal.stderr());
    }

    @Override
    public OutputStream stdin() {
        return OutputStream.nullOutputStream();
    }

    @Override
    public Output readStdout(Duration wait) {
        return refusal.stdout();
    }

    @Override
    public Output readStderr(Duration wait) {
        return unread.getAndSet(Output.of(""));
    }

    @Override
    public void interrupt() {}

    @Override
    public void resize(int columns, int rows) {}

    @Override
    public void kill() {}

    @Override
    public CompletableFuture<CommandResult> result() {
        return CompletableFuture.completedFuture(refusal);
    }
}
