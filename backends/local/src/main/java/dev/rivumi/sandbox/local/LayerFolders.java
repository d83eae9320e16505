package dev.rivumi.sandbox.local;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The private place in the state folder where one provider's layers lie. A lock on a file beside it shows that its
 * process is alive; a pid would not, to a process in another container.
 */
final class LayerFolders {
    private static final String PREFIX = "layers-";
    private static final String LOCK = ".lock";

    /** Closing any descriptor of a file drops a process's lock on it, so a JVM must never try its own. */
    private static final String THIS_JVM = PREFIX + ProcessHandle.current().pid() + "-"
            + ProcessHandle.current()
                    .info()
                    .startInstant()
                    .orElse(Instant.EPOCH)
                    .toEpochMilli() + "-";

    private final LocalStateFolder state;
    private final Path home;
    private @Nullable FileChannel lock;
    private long made;

    LayerFolders(LocalStateFolder state) {
        this.state = state;
        this.home = state.resolve(THIS_JVM + UUID.randomUUID());
    }

    /** Makes a new, empty folder for a layer. */
    synchronized Path create() throws IOException {
        if (lock == null || !Files.exists(lockOf(home))) {
            unlock();
            lock = FileChannel.open(lockOf(home), CREATE, WRITE);
            if (lock.tryLock() == null) {
                throw new IOException("another process has locked " + lockOf(home));
            }
        }
        Files.createDirectories(home, PosixFilePermissions.asFileAttribute(LocalStateFolder.PRIVATE));
        return Files.createDirectory(home.resolve(Long.toString(made++)));
    }

    void erase(Path folder) throws IOException {
        Launcher.finish(Launcher.spawn(List.of(state.launcher().toString(), "erase", folder.toString())));
    }

    /** Removes the layers of processes that have died. */
    void sweep() throws IOException {
        for (String name : state.names(PREFIX + "*[0-9a-f]")) {
            if (!name.startsWith(THIS_JVM)) {
                eraseIfAbandoned(state.resolve(name));
            }
        }
    }

    /** Removes all of this provider's layers. */
    synchronized void close() throws IOException {
        if (lock != null) {
            erase(home);
            Files.deleteIfExists(lockOf(home));
            unlock();
        }
    }

    private void eraseIfAbandoned(Path other) throws IOException {
        try (FileChannel channel = FileChannel.open(lockOf(other), CREATE, WRITE)) {
            if (channel.tryLock() != null) {
                erase(other);
                Files.deleteIfExists(lockOf(other));
            }
        } catch (OverlappingFileLockException ignored) {
            // Another provider of this JVM is removing it.
        }
    }

    private void unlock() throws IOException {
        if (lock != null) {
            lock.close();
            lock = null;
        }
    }

    private static Path lockOf(Path home) {
        return home.resolveSibling(home.getFileName() + LOCK);
    }
}
