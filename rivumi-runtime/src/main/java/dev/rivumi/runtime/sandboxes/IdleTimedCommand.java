package dev.rivumi.runtime.sandboxes;

import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Output;
import dev.rivumi.sandbox.RunningCommand;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A started command. What its owner does with it counts as use of the sandbox; that it runs or prints does not. */
record IdleTimedCommand(RunningCommand command, IdleTimer idleTimer) implements RunningCommand {
    @Override
    public OutputStream stdin() {
        return idleTimer.of(command.stdin());
    }

    @Override
    public Output readStdout(Duration wait) {
        return idleTimer.during(() -> command.readStdout(wait));
    }

    @Override
    public Output readStderr(Duration wait) {
        return idleTimer.during(() -> command.readStderr(wait));
    }

    @Override
    public void interrupt() {
        idleTimer.noteUse();
        command.interrupt();
    }

    @Override
    public void resize(int columns, int rows) {
        idleTimer.noteUse();
        command.resize(columns, rows);
    }

    @Override
    public void kill() {
        idleTimer.noteUse();
        command.kill();
    }

    @Override
    public CompletableFuture<CommandResult> result() {
        return command.result();
    }
}
