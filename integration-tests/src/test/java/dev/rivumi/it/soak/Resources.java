package dev.rivumi.it.soak;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;

/** What this JVM holds. Cgroups and stray processes are the machine's, so they are told by the sandboxes' ids. */
record Resources(long processes, long threads, long descriptors, long cgroups, long mounts, long files, long heapKib) {
    /** Classes and caches that load late. A leak of 4 KiB a run passes it within 1,000 runs. */
    private static final long HEAP_SLACK_KIB = 4096;

    static Resources now(Predicate<String> namesASandbox) throws IOException {
        ManagementFactory.getMemoryMXBean().gc();
        return new Resources(
                ProcessHandle.current().descendants().count()
                        + ProcessHandle.allProcesses()
                                .filter(process -> namesASandbox.test(commandLine(process)))
                                .count(),
                Thread.getAllStackTraces().keySet().stream()
                        .filter(thread -> !isSpare(thread))
                        .count(),
                count(new File("/proc/self/fd"), 1, name -> true),
                count(new File("/sys/fs/cgroup"), 8, namesASandbox),
                Files.readAllLines(Path.of("/proc/self/mountinfo"), ISO_8859_1).size(),
                count(new File(System.getProperty("java.io.tmpdir")), 8, name -> true),
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 10);
    }

    boolean areBackTo(Resources before) {
        return processes <= before.processes
                && threads <= before.threads
                && descriptors <= before.descriptors
                && cgroups <= before.cgroups
                && mounts <= before.mounts
                && files <= before.files
                && heapKib <= before.heapKib + HEAP_SLACK_KIB;
    }

    /** The JDK and OkHttp each have one pool for the whole JVM, whose idle threads end after a minute. */
    private static boolean isSpare(Thread thread) {
        return thread.getState() == Thread.State.TIMED_WAITING
                && thread.getName().matches("process reaper|(OkHttp|MockWebServer) TaskRunner");
    }

    static String commandLine(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/cmdline"), ISO_8859_1);
        } catch (IOException gone) {
            return "";
        }
    }

    private static long count(File folder, int depth, Predicate<String> counts) {
        File[] entries = depth == 0 || Files.isSymbolicLink(folder.toPath()) ? null : folder.listFiles();
        long count = 0;
        for (File entry : entries == null ? new File[0] : entries) {
            count += (counts.test(entry.getName()) ? 1 : 0) + count(entry, depth - 1, counts);
        }
        return count;
    }
}
