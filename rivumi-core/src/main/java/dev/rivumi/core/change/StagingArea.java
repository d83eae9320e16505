package dev.rivumi.core.change;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.rivumi.core.internal.Deadline;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where an update keeps new files, old files and its journal, locked against other updates.
 *
 * <p>It is {@code .rivumi-apply/.git}, because git neither adds nor checks out anything under that name, and no
 * request or patch can hold it.
 */
final class StagingArea implements AutoCloseable {
    static final String NAME = ".rivumi-apply";

    private static final Duration MAX_WAIT = Duration.ofMinutes(1);
    private static final long RETRY_MILLIS = 20;
    private static final Pattern STAGED = Pattern.compile("[0-9]+\\.(old|new)|journal\\.new");

    /** A file lock belongs to the whole process, and closing any channel to the file ends it. */
    private static final Set<Path> IN_USE = ConcurrentHashMap.newKeySet();

    private final Path folder;
    private final FileChannel lock;

    private StagingArea(Path folder, FileChannel lock) {
        this.folder = folder;
        this.lock = lock;
    }

    static StagingArea lock(Path root) throws IOException {
        Path folder = root.resolve(NAME).resolve(".git");
        for (Deadline deadline = Deadline.after(MAX_WAIT); !deadline.passed(); pause()) {
            if (IN_USE.add(folder)) {
                FileChannel lock = null;
                try {
                    lock = tryLock(folder);
                } catch (NoSuchFileException removedByItsHolder) {
                    // The next try makes it anew.
                } finally {
                    if (lock == null) {
                        IN_USE.remove(folder);
                    }
                }
                if (lock != null) {
                    return new StagingArea(folder, lock);
                }
            }
        }
        throw new IOException(
                "Nothing was applied, because other changes are being applied to " + root + ". Try again.");
    }

    Path newFile(int index) {
        return folder.resolve(index + ".new");
    }

    Path oldFile(int index) {
        return folder.resolve(index + ".old");
    }

    /** Names the journal of an update that is under way. */
    Path journal() {
        return folder.resolve("journal");
    }

    /** Names the journal of an update that has only to tidy up. */
    Path finishedJournal() {
        return folder.resolve("finished");
    }

    /** Deletes what an update stages, and nothing else that may be there. */
    void discardFiles() throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            for (Path entry : entries) {
                if (STAGED.matcher(folder.relativize(entry).toString()).matches()) {
                    Files.delete(entry);
                }
            }
        }
        Files.deleteIfExists(finishedJournal());
    }

    @Override
    public void close() {
        try (lock) {
            for (Path own : List.of(folder.resolve("lock"), folder, folder.resolveSibling(""))) {
                Files.delete(own);
            }
        } catch (IOException stillInUse) {
            // It holds an update that is left for the next call, or the next call has begun.
        } finally {
            IN_USE.remove(folder);
        }
    }

    private static @Nullable FileChannel tryLock(Path folder) throws IOException {
        Path file = folder.resolve("lock");
        ensure(folder.resolveSibling(""), TargetFolder.Kind.FOLDER);
        ensure(folder, TargetFolder.Kind.FOLDER);
        ensure(file, TargetFolder.Kind.FILE);
        Object opened = identity(file);
        FileChannel channel = FileChannel.open(file, WRITE, NOFOLLOW_LINKS);
        boolean held = false;
        try {
            // The last holder deletes the file, so the one that was opened may no longer be the lock.
            held = channel.tryLock() != null && Objects.equals(opened, identity(file));
            return held ? channel : null;
        } finally {
            if (!held) {
                channel.close();
            }
        }
    }

    private static void ensure(Path path, TargetFolder.Kind kind) throws IOException {
        try {
            if (kind == TargetFolder.Kind.FOLDER) {
                Files.createDirectory(path);
            } else {
                Files.createFile(path);
            }
        } catch (FileAlreadyExistsException e) {
            TargetFolder.Kind found = TargetFolder.kindOf(path);
            if (found != kind && found != TargetFolder.Kind.NOTHING) {
                throw new IOException("Nothing was applied, because " + path + " is in the way. Remove it.", e);
            }
        }
    }

    private static @Nullable Object identity(Path file) throws IOException {
        return Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS)
                .fileKey();
    }

    private static void pause() throws InterruptedIOException {
        try {
            Thread.sleep(RETRY_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while other changes were being applied.");
        }
    }
}
