package dev.rivumi.agent.inside;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.rivumi.agent.tool.ToolException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Starts programs through the guest's {@code isolate}, whose nested Landlock domain keeps them from this process's
 * memory and descriptors, and whose keeper kills all that they start.
 */
record IsolatedProcesses(String guest, Path folder, Map<String, String> variables) {
    private static final long GRACE_MILLIS = 10_000;

    OptionalInt run(List<String> argv, Duration timeout, OutputStream output) throws ToolException {
        Process keeper = start(argv);
        try {
            Thread copier = new Thread(() -> copy(keeper.getInputStream(), output), "command-output");
            copier.setDaemon(true);
            copier.start();
            boolean exited = keeper.waitFor(timeout.toMillis(), MILLISECONDS);
            if (!exited) {
                // Process.destroy would close the output before it has been read.
                keeper.toHandle().destroy();
                keeper.waitFor(GRACE_MILLIS, MILLISECONDS);
            }
            copier.join(GRACE_MILLIS);
            return exited ? OptionalInt.of(keeper.exitValue()) : OptionalInt.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ToolException("The agent was interrupted.");
        } finally {
            keeper.toHandle().destroyForcibly();
        }
    }

    private Process start(List<String> argv) throws ToolException {
        List<String> isolated = new ArrayList<>(List.of(guest, "isolate"));
        isolated.addAll(argv);
        ProcessBuilder builder = new ProcessBuilder(isolated)
                .directory(folder.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(variables);
        try {
            return builder.start();
        } catch (IOException e) {
            throw new ToolException("It could not be started: " + e.getMessage());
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
