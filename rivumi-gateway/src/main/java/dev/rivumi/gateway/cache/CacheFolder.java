package dev.rivumi.gateway.cache;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Holds a folder within a size by deleting the files that were used least lately. Other processes may share it, with no
 * lock: each counts the folder again whenever it has written a sixteenth of the size. Thread-safe.
 */
final class CacheFolder {
    /** Any other file is not the cache's to delete. A draft that a crash left ages out like the rest. */
    private static final Pattern OWN_FILE = Pattern.compile("\\p{XDigit}{64}(-\\d+\\.draft)?");

    private static final int MAX_FILES = 100_000;
    private static final int BLOCK_BYTES = 4 << 10;

    private record Kept(Path file, long bytes, FileTime used) {}

    private final Path folder;
    private final long maxBytes;
    /** What a file costs beside its content, which bounds their number. */
    private final long bytesPerFile;

    private long roomUntilSweep;
    private long draftBytes;

    CacheFolder(Path folder, long maxBytes) {
        this.folder = folder;
        this.maxBytes = maxBytes;
        this.bytesPerFile = Math.max(BLOCK_BYTES, maxBytes / MAX_FILES);
    }

    Path file(String key) {
        return folder.resolve(key);
    }

    /** The most that all drafts together may hold, so that they never push out everything else. */
    long maxDraftBytes() {
        return maxBytes / 2;
    }

    /** Creates an empty file that only this user can read. */
    Path newDraft(String key) throws IOException {
        if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } else {
            Files.createDirectories(folder);
        }
        makeRoom(bytesPerFile);
        return Files.createTempFile(folder, key + "-", ".draft");
    }

    /** Makes room for more bytes of a draft, or returns false if drafts hold too many. */
    synchronized boolean reserve(long bytes) throws IOException {
        if (draftBytes + bytes > maxDraftBytes()) {
            return false;
        }
        makeRoom(bytes);
        draftBytes += bytes;
        return true;
    }

    /** Takes note that a draft with that many reserved bytes was kept or deleted. */
    synchronized void release(long bytes) {
        draftBytes -= bytes;
    }

    private synchronized void makeRoom(long bytes) throws IOException {
        if (bytes > roomUntilSweep) {
            long room = Math.max(bytes, maxBytes / 16);
            shrinkTo(maxBytes - room);
            roomUntilSweep = room;
        }
        roomUntilSweep -= bytes;
    }

    private void shrinkTo(long target) throws IOException {
        List<Kept> files = list();
        files.sort(Comparator.comparing(Kept::used).reversed());
        long total = 0;
        for (Kept kept : files) {
            total += kept.bytes();
            if (total > target) {
                Files.deleteIfExists(kept.file());
            }
        }
    }

    private List<Kept> list() throws IOException {
        List<Kept> files = new ArrayList<>();
        try (DirectoryStream<Path> own = Files.newDirectoryStream(
                folder, file -> OWN_FILE.matcher(file.getFileName().toString()).matches())) {
            for (Path file : own) {
                try {
                    var state = Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
                    files.add(new Kept(file, state.size() + bytesPerFile, state.lastModifiedTime()));
                } catch (NoSuchFileException e) {
                    // It was renamed or deleted since it was listed.
                }
            }
        }
        return files;
    }
}
