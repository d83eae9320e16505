package dev.rivumi.agent.inside;

import dev.rivumi.agent.tool.ToolException;
import java.io.File;
import java.io.IOException;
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
    OptionalInt run(List<String> argv, Duration timeout, OutputStream output) throws ToolException {
        IsolatedProcess process = start(argv, output);
        try {
            return process.await(timeout);
        } finally {
            process.kill();
        }
    }

    IsolatedProcess start(List<String> argv, OutputStream output) throws ToolException {
        List<String> isolated = new ArrayList<>(List.of(guest, "isolate"));
        isolated.addAll(argv);
        ProcessBuilder builder = new ProcessBuilder(isolated)
                .directory(folder.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(variables);
        try {
            return new IsolatedProcess(builder.start(), output);
        } catch (IOException e) {
            throw new ToolException("It could not be started: " + e.getMessage());
        }
    }
}
