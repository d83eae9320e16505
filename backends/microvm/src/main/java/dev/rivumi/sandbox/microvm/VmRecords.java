package dev.rivumi.sandbox.microvm;

import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.backend.Deadline;
import dev.rivumi.sandbox.guest.backend.HostProcesses;
import dev.rivumi.sandbox.guest.backend.RecordFolder;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The state folder, in which each machine has a record and a folder that is named by its marker. Thread-safe. */
final class VmRecords {
    private static final Pattern MARKER = Pattern.compile("vm[0-9a-f]{16}");
    private static final SecureRandom RANDOM = new SecureRandom();

    final RecordFolder records;
    private final Path folder;

    VmRecords(Path folder) {
        this.folder = folder;
        this.records = new RecordFolder(folder);
    }

    /** The marker is short because a jail's socket has it in its path twice. */
    static RecordFolder.Entry newEntry(SandboxSpec spec) {
        String marker = "vm" + HexFormat.of().toHexDigits(RANDOM.nextLong());
        return new RecordFolder.Entry(SandboxInfo.of(spec.id(), spec.labels(), Instant.now()), marker, Map.of());
    }

    /** Records a machine, and returns a new folder for it. */
    Path add(RecordFolder.Entry machine) throws IOException {
        records.create();
        records.add(machine);
        return Files.createDirectory(
                folder.resolve(machine.marker()),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    /** Removes a machine from the host, its record last. */
    void erase(RecordFolder.Entry machine, Set<ProcessHandle> known, Deadline deadline) throws IOException {
        String marker = machine.marker();
        if (MARKER.matcher(marker).matches()) {
            // The option is matched too, so that an operator's grep for the marker is spared.
            Pattern monitor = Pattern.compile("\0(--id|-name)\0" + marker + "\0");
            HostProcesses.kill(machine, monitor.asPredicate(), known, deadline);
            if (records.exists()) {
                delete(folder.resolve(marker));
            }
        }
        records.remove(machine);
    }

    /** Follows no link, since a jailed monitor owns its folder. */
    private static void delete(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
                for (Path child : children) {
                    delete(child);
                }
            } catch (NoSuchFileException ignored) {
                // Another provider is removing it too.
            }
        }
        Files.deleteIfExists(path);
    }
}
