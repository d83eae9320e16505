package dev.rivumi.sandbox.microvm;

import dev.rivumi.sandbox.guest.backend.Deadline;
import dev.rivumi.sandbox.guest.backend.HostProcesses;
import dev.rivumi.sandbox.internal.SandboxThreads;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A running monitor, which outlives neither this JVM nor its machine's lifetime, whatever the machine does. */
final class MonitorProcess {
    /**
     * Becomes the monitor, and leaves a watcher in its process group. The watcher's input ends when the JVM dies, and when
     * the monitor does. A parent-death signal would follow the starting thread instead.
     */
    private static final String WATCHED =
            "exec 3<&0 </dev/null; { read -r _ <&3; kill -KILL 0; } >/dev/null 2>&1 & exec \"$@\" 3<&-";

    private static final Duration LAST_WORDS_WAIT = Duration.ofSeconds(2);

    private final Process process;
    private final ConsoleTail console = new ConsoleTail();
    private final Thread reader;

    MonitorProcess(String id, List<String> command, Duration lifetime) throws IOException {
        Path setsid = HostProcesses.program("setsid", null, "Install util-linux.");
        List<String> line = new ArrayList<>(List.of(setsid.toString(), "/bin/sh", "-c", WATCHED, "rivumi-monitor"));
        line.addAll(command);
        ProcessBuilder builder =
                new ProcessBuilder(line).directory(Path.of("/").toFile()).redirectErrorStream(true);
        builder.environment().clear();
        process = builder.start();
        reader = SandboxThreads.start("rivumi-console-" + id, () -> console.drain(process.getInputStream()));
        var unused = process.onExit()
                .orTimeout(lifetime.toMillis(), TimeUnit.MILLISECONDS)
                .whenComplete((ended, late) -> handle().destroyForcibly());
    }

    ProcessHandle handle() {
        return process.toHandle();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    boolean endedForMemory() {
        awaitEnd();
        return console.reportsOutOfMemory();
    }

    /** Returns the console's last lines, and how the monitor ended if it has. */
    String lastWords() {
        awaitEnd();
        String ending = process.isAlive() ? "" : " (the monitor exited with status " + process.exitValue() + ")";
        return (console.lastLines() + ending).strip();
    }

    /** The stream may break a moment before the last output is read. */
    private void awaitEnd() {
        Deadline deadline = Deadline.after(LAST_WORDS_WAIT);
        while ((process.isAlive() || reader.isAlive()) && !deadline.hasPassed()) {
            deadline.pause(Duration.ofMillis(5));
        }
    }
}
