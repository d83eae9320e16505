package dev.rivumi.it.soak;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** What a host's JVM holds. */
record JvmResources(long children, long threads, long descriptors, long mounts, long heapKib) {
    /** Classes and caches that load late. A leak of 4 KiB a run passes it within 1,000 runs. */
    private static final long HEAP_SLACK_KIB = 4096;

    static JvmResources ofThisJvm() throws IOException {
        ManagementFactory.getMemoryMXBean().gc();
        return new JvmResources(
                ProcessHandle.current().descendants().count(),
                Thread.getAllStackTraces().keySet().stream()
                        .filter(thread -> !isSpare(thread))
                        .count(),
                Objects.requireNonNull(new File("/proc/self/fd").list()).length,
                Files.readAllLines(Path.of("/proc/self/mountinfo"), ISO_8859_1).size(),
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 10);
    }

    static JvmResources of(List<String> words) {
        long[] counts = words.stream().mapToLong(Long::parseLong).toArray();
        return new JvmResources(counts[0], counts[1], counts[2], counts[3], counts[4]);
    }

    String asWords() {
        return children + " " + threads + " " + descriptors + " " + mounts + " " + heapKib;
    }

    boolean areBackTo(JvmResources before) {
        return children <= before.children
                && threads <= before.threads
                && descriptors <= before.descriptors
                && mounts <= before.mounts
                && heapKib <= before.heapKib + HEAP_SLACK_KIB;
    }

    /** The JDK and OkHttp each have one pool for the whole JVM, whose idle threads end after a minute. */
    private static boolean isSpare(Thread thread) {
        return thread.getState() == Thread.State.TIMED_WAITING
                && thread.getName().matches("process reaper|OkHttp TaskRunner");
    }
}
