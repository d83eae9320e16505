package dev.rivumi.agent.workspace;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.rivumi.agent.tool.Workspace;
import dev.rivumi.core.internal.Deadline;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/** A background command, as an agent beside the sandbox sees it. */
record SandboxProcess(RunningCommand command) implements Workspace.BackgroundProcess {
    @Override
    public OptionalInt await(Duration wait) {
        Deadline deadline = Deadline.after(wait);
        // Its listener has all the output, so this only waits. Unlike the future, it counts as use of the sandbox.
        command.readStderr(wait);
        try {
            return OptionalInt.of(
                    command.result().get(deadline.remainingNanos(), NANOSECONDS).exitCode());
        } catch (TimeoutException stillRunning) {
            return OptionalInt.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SandboxException(Kind.INTERRUPTED, "Interrupted while waiting for a background command.", e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof SandboxException failure
                    ? failure
                    : new SandboxException(Kind.FAILED, "A background command was lost.", e.getCause());
        }
    }

    @Override
    public void kill() {
        command.kill();
    }
}
