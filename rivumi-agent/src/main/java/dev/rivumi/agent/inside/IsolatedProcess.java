package dev.rivumi.agent.inside;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.rivumi.agent.tool.ToolException;
import dev.rivumi.agent.tool.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.OptionalInt;

/** One program under the guest's {@code isolate}, which, asked to end, first kills all that the program started. */
final class IsolatedProcess implements Workspace.BackgroundProcess {
    private static final Duration GRACE = Duration.ofSeconds(10);

    private final Process process;
    private final Thread copier;

    IsolatedProcess(Process process, OutputStream output) {
        this.process = process;
        copier = new Thread(() -> copy(process.getInputStream(), output), "command-output");
        copier.setDaemon(true);
        copier.start();
    }

    @Override
    public OptionalInt await(Duration wait) throws ToolException {
        try {
            if (!process.waitFor(wait.toMillis(), MILLISECONDS)) {
                return OptionalInt.empty();
            }
            copier.join(GRACE.toMillis());
            return OptionalInt.of(process.exitValue());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ToolException("The agent was interrupted.");
        }
    }

    @Override
    public void kill() throws ToolException {
        if (!process.isAlive()) {
            return;
        }
        try {
            // Process.destroy would close the output before it has been read.
            process.toHandle().destroy();
            await(GRACE);
        } finally {
            process.toHandle().destroyForcibly();
        }
    }

    private static void copy(InputStream from, OutputStream to) {
        try (from) {
            from.transferTo(to);
        } catch (IOException e) {
            // The pipe closed with the process, and what was read until then is its output.
        }
    }
}
