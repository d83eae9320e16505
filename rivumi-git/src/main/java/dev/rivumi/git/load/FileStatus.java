package dev.rivumi.git.load;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.rivumi.core.tree.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Optional;

/** What {@code lstat} says of a file, with times in nanoseconds. As for git, a file has changed if any of it has. */
record FileStatus(int mode, long size, long inode, long modified, long changed) {
    private static final int OWNER_EXECUTES = 0100;

    // Kernels stamp files from a clock that moves every 1 to 16 ms, and FAT rounds to two seconds.
    private static final long FINE_TICK = MILLISECONDS.toNanos(20);
    private static final long COARSE_TICK = SECONDS.toNanos(2) + FINE_TICK;

    /** Returns nothing if the file is gone. */
    static Optional<FileStatus> of(Path file) throws IOException {
        try {
            boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
            return Optional.of(unix ? ofUnix(file) : ofOther(file));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    private static FileStatus ofUnix(Path file) throws IOException {
        Map<String, Object> stat =
                Files.readAttributes(file, "unix:mode,size,ino,lastModifiedTime,ctime", NOFOLLOW_LINKS);
        return new FileStatus(
                (Integer) requireNonNull(stat.get("mode")),
                (Long) requireNonNull(stat.get("size")),
                (Long) requireNonNull(stat.get("ino")),
                ((FileTime) requireNonNull(stat.get("lastModifiedTime"))).to(NANOSECONDS),
                ((FileTime) requireNonNull(stat.get("ctime"))).to(NANOSECONDS));
    }

    private static FileStatus ofOther(Path file) throws IOException {
        BasicFileAttributes stat = Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
        int type = stat.isSymbolicLink() ? Entry.LINK : stat.isDirectory() ? Entry.FOLDER : Entry.FILE;
        return new FileStatus(
                stat.isOther() ? 0 : type,
                stat.size(),
                0,
                stat.lastModifiedTime().to(NANOSECONDS),
                stat.creationTime().to(NANOSECONDS));
    }

    boolean isFile() {
        return (mode & Entry.TYPE) == Entry.FILE;
    }

    boolean isLink() {
        return (mode & Entry.TYPE) == Entry.LINK;
    }

    boolean isFolder() {
        return (mode & Entry.TYPE) == Entry.FOLDER;
    }

    boolean isExecutable() {
        return (mode & OWNER_EXECUTES) != 0;
    }

    /** Returns whether an edit at that moment could leave both times as they are, so that they prove nothing. */
    boolean isRacyAt(long epochMillis) {
        long tick = changed % SECONDS.toNanos(1) == 0 ? COARSE_TICK : FINE_TICK;
        return Math.max(modified, changed) >= MILLISECONDS.toNanos(epochMillis) - tick;
    }
}
