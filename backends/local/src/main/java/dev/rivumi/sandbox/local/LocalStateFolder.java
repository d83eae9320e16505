package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.guest.Guest;
import dev.rivumi.sandbox.guest.backend.RecordFolder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The private folder that one user's providers share. It holds a record of each sandbox and a launcher and layers for each
 * provider. The default one is there only while it holds something.
 */
final class LocalStateFolder {
    static final Set<PosixFilePermission> PRIVATE = PosixFilePermissions.fromString("rwx------");

    private static final String LAUNCHER = "launcher-";
    private static final int ATTEMPTS = 10;

    private final Path folder;
    private final boolean isDefault;
    private final RecordFolder records;
    private final Path launcher;
    private volatile boolean used;

    LocalStateFolder(@Nullable Path configured, int uid) {
        this.folder = configured != null
                ? configured
                : Path.of(System.getProperty("java.io.tmpdir"), "rivumi-local-" + uid)
                        .toAbsolutePath();
        this.isDefault = configured == null;
        this.records = new RecordFolder(folder);
        this.launcher = folder.resolve(LAUNCHER + ProcessHandle.current().pid() + "-" + UUID.randomUUID());
    }

    /** Returns this provider's copy of the guest, making it if it is not there. It also keeps the folder in being. */
    synchronized Path launcher() throws IOException {
        for (int attempt = 1; !isPresent() || !Files.exists(launcher); attempt++) {
            try {
                if (records.create()) {
                    write(launcher, Guest.binary(System.getProperty("os.arch")));
                    Files.setPosixFilePermissions(launcher, PRIVATE);
                }
            } catch (NoSuchFileException | FileAlreadyExistsException anotherProviderJustClosed) {
                if (attempt >= ATTEMPTS) {
                    throw anotherProviderJustClosed;
                }
            }
        }
        return launcher;
    }

    /** Refuses a folder that is not fit for use. */
    RecordFolder records() throws IOException {
        isPresent();
        return records;
    }

    /** Removes this provider's launcher and those of dead processes. A provider that loses its own makes another. */
    synchronized void close() throws IOException {
        for (String name : names(LAUNCHER + "*")) {
            String pid = name.split("-", -1)[1];
            boolean orphan = pid.matches("[0-9]{1,9}")
                    && ProcessHandle.of(Long.parseLong(pid)).isEmpty();
            if (orphan || folder.resolve(name).equals(launcher)) {
                Files.deleteIfExists(folder.resolve(name));
            }
        }
        try {
            if (isDefault && isPresent()) {
                Files.deleteIfExists(folder);
            }
        } catch (DirectoryNotEmptyException ignored) {
            // Others still use it.
        }
    }

    /** Returns whether this provider has ever found the folder there and fit for use. */
    boolean wasUsed() {
        return used;
    }

    Path resolve(String name) {
        return folder.resolve(name);
    }

    List<String> names(String glob) throws IOException {
        return isPresent() ? records.names(glob) : List.of();
    }

    private boolean isPresent() throws IOException {
        boolean present = records.exists();
        if (present) {
            used = true;
        }
        return present;
    }

    private static void write(Path file, byte[] bytes) throws IOException {
        OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW);
        try (out) {
            out.write(bytes);
        } catch (IOException e) {
            Files.deleteIfExists(file);
            throw e;
        }
    }
}
