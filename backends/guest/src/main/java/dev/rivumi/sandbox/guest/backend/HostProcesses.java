package dev.rivumi.sandbox.guest.backend;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The processes of this Linux machine, for a backend whose sandboxes are among them. */
public final class HostProcesses {
    private static final Duration PAUSE = Duration.ofMillis(5);
    private static final Pattern EFFECTIVE_USER = Pattern.compile("\nUid:\\s+\\d+\\s+(\\d+)");

    /** Never PATH, which may name a folder that a run can write. */
    private static final List<String> SYSTEM_FOLDERS = List.of("/usr/local/bin", "/usr/bin", "/bin");

    private static volatile @Nullable Integer ownUser;

    private HostProcesses() {}

    /** Returns the effective user of this process. */
    public static int uid() throws IOException {
        Integer known = ownUser;
        if (known == null) {
            ownUser = known = readUid();
        }
        return known;
    }

    /**
     * Returns the real path of a program: the one that is configured, or else the system's.
     *
     * @throws SandboxException {@code UNAVAILABLE}, with the remedy, if there is none
     */
    public static Path program(String name, @Nullable Path configured, String remedy) throws IOException {
        List<Path> candidates = configured != null
                ? List.of(configured)
                : SYSTEM_FOLDERS.stream().map(folder -> Path.of(folder, name)).toList();
        return candidates.stream()
                .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
                .findFirst()
                .orElseThrow(() -> SandboxException.unavailable(
                        "The program " + name + " is not installed at " + candidates + ".", remedy))
                .toRealPath();
    }

    private static int readUid() throws IOException {
        Matcher user = EFFECTIVE_USER.matcher(read("self", "status"));
        if (!user.find()) {
            throw new IOException("/proc/self/status names no user");
        }
        return Integer.parseUnsignedInt(user.group(1));
    }

    /**
     * Kills a sandbox's processes, and returns once they are dead. They are known by the marker on their command lines,
     * never by a recorded pid, which may have passed to another process.
     *
     * @param isMarked judges a command line, in which a NUL ends each word
     * @param known processes to kill whatever their command line
     */
    public static void kill(
            RecordFolder.Entry sandbox, Predicate<String> isMarked, Set<ProcessHandle> known, Deadline deadline) {
        // A handle holds the start time, so it cannot kill a later process with the same pid.
        Set<ProcessHandle> dying = new HashSet<>(known);
        // Twice with nothing found, because a process in the middle of an exec shows no command line.
        for (int quiet = 0; ; ) {
            if (!sandbox.marker().isEmpty()) {
                ProcessHandle.allProcesses()
                        .filter(process -> isMarked.test(read(process.pid(), "cmdline")))
                        .forEach(dying::add);
            }
            dying.forEach(ProcessHandle::destroyForcibly);
            dying.removeIf(HostProcesses::isDead);
            quiet = dying.isEmpty() ? quiet + 1 : 0;
            if (quiet == 2) {
                return;
            }
            if (quiet == 0 && deadline.hasPassed()) {
                throw new SandboxException(
                        Kind.TIMED_OUT,
                        "Sandbox " + sandbox.info().id()
                                + " is not confirmed gone: it has processes. Destroy it again.");
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    /** An orphan stays a zombie where pid 1 does not reap. So does a first thread while the others still run. */
    private static boolean isDead(ProcessHandle process) {
        String status = read(process.pid(), "status");
        return !process.isAlive() || (status.contains("\nState:\tZ") && status.contains("\nThreads:\t1\n"));
    }

    private static String read(Object process, String file) {
        try (InputStream in = new FileInputStream("/proc/" + process + "/" + file)) {
            return new String(in.readAllBytes(), ISO_8859_1);
        } catch (IOException justEnded) {
            return "";
        }
    }
}
