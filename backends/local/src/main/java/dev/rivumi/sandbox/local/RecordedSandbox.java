package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.backend.Deadline;
import dev.rivumi.sandbox.guest.backend.HostProcesses;
import dev.rivumi.sandbox.guest.backend.RecordFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that a sandbox may leave on the host, as it is recorded. */
record RecordedSandbox(RecordFolder.Entry entry) {
    private static final String CGROUP = "cgroup.";
    private static final String GIT_CLAIM = "git";
    private static final Duration PAUSE = Duration.ofMillis(5);

    /** @param gitClaim its claim on a {@link GitPlaceholder} */
    static RecordedSandbox of(SandboxSpec spec, String marker, List<Path> cgroups, @Nullable Path gitClaim) {
        Map<String, String> notes = new HashMap<>();
        cgroups.forEach(cgroup -> notes.put(CGROUP + notes.size(), cgroup.toString()));
        if (gitClaim != null) {
            notes.put(GIT_CLAIM, gitClaim.toString());
        }
        return new RecordedSandbox(
                new RecordFolder.Entry(SandboxInfo.of(spec.id(), spec.labels(), Instant.now()), marker, notes));
    }

    /** Kills bubblewrap and the guest, whose death takes every command along. */
    void killProcesses(Deadline deadline) {
        String ending = String.join("\0", LauncherArguments.guestCommand(entry.marker())) + "\0";
        HostProcesses.kill(entry, commandLine -> commandLine.endsWith(ending), Set.of(), deadline);
    }

    /** Removes what outlives the processes, its record last. The kernel refuses a cgroup that still holds one. */
    void erase(RecordFolder records, Deadline deadline) throws IOException {
        while (true) {
            try {
                removeFiles();
                break;
            } catch (IOException e) {
                if (!deadline.pause(PAUSE)) {
                    throw new SandboxException(
                            Kind.TIMED_OUT,
                            "Sandbox " + entry.info().id() + " is not confirmed gone: " + e + ". Destroy it again.");
                }
            }
        }
        records.remove(entry);
    }

    private void removeFiles() throws IOException {
        for (Map.Entry<String, String> note : entry.notes().entrySet()) {
            if (note.getKey().startsWith(CGROUP)) {
                Files.deleteIfExists(Path.of(note.getValue()));
            }
        }
        String claim = entry.notes().get(GIT_CLAIM);
        if (claim != null) {
            GitPlaceholder.release(Path.of(claim));
        }
    }
}
