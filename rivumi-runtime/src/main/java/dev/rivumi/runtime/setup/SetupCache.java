package dev.rivumi.runtime.setup;

import dev.rivumi.runtime.archive.Archive;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The results of set-ups, one file each, in a folder that several processes may share. Past its bound, those unused for
 * longest are deleted; a run that has one open can still read it. Thread-safe.
 */
public final class SetupCache {
    private static final Logger LOG = LoggerFactory.getLogger(SetupCache.class);
    private static final String PREFIX = "setup-";
    private static final String WHOLE = ".archive";
    private static final String PARTIAL = ".partial";

    /** A partial file that has not grown for this long was left by a process that died. */
    private static final Duration ABANDONED_AFTER = Duration.ofHours(1);

    private record Kept(Path path, long size, Instant used) {}

    private final Path folder;
    private final long maxBytes;

    public SetupCache(Path folder, long maxBytes) {
        this.folder = folder;
        this.maxBytes = maxBytes;
    }

    public long maxBytes() {
        return maxBytes;
    }

    /** Opens a result. One that is damaged counts as missing, and so gets replaced. */
    public Optional<Archive> find(String key) {
        Archive archive;
        try {
            archive = use(path(key));
        } catch (IOException missing) {
            return Optional.empty();
        }
        try {
            archive.entries().forEach(entry -> {});
            return Optional.of(archive);
        } catch (UncheckedIOException e) {
            LOG.warn("{} is damaged, so its set-up runs again.", path(key));
            archive.close();
            return Optional.empty();
        }
    }

    /** Keeps a result of at most {@link #maxBytes()}, and opens it. */
    public Archive keep(String key, Archive.Source source) throws IOException {
        Path partial = Files.createTempFile(folder, PREFIX, PARTIAL);
        try {
            try (FileOutputStream out = new FileOutputStream(partial.toFile())) {
                source.writeTo(out);
                out.getFD().sync();
            }
            return publish(partial, path(key));
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** Opens a result that nobody else can find, and that ends when it is closed. */
    public Archive bypass(Archive.Source source) throws IOException {
        return Archive.temporary(folder, source);
    }

    private synchronized Archive publish(Path partial, Path whole) throws IOException {
        trim(maxBytes - Files.size(partial));
        Files.move(partial, whole, StandardCopyOption.ATOMIC_MOVE);
        return use(whole);
    }

    private static Archive use(Path path) throws IOException {
        Files.setLastModifiedTime(path, FileTime.from(Instant.now()));
        return Archive.open(path);
    }

    private void trim(long room) throws IOException {
        long size = 0;
        for (Kept kept : newestFirst(WHOLE)) {
            size += kept.size();
            if (size > room) {
                Files.deleteIfExists(kept.path());
            }
        }
        for (Kept kept : newestFirst(PARTIAL)) {
            if (kept.used().plus(ABANDONED_AFTER).isBefore(Instant.now())) {
                Files.deleteIfExists(kept.path());
            }
        }
    }

    private List<Kept> newestFirst(String suffix) throws IOException {
        List<Kept> found = new ArrayList<>();
        try (DirectoryStream<Path> paths = Files.newDirectoryStream(folder, PREFIX + "*" + suffix)) {
            for (Path path : paths) {
                try {
                    found.add(new Kept(
                            path,
                            Files.size(path),
                            Files.getLastModifiedTime(path).toInstant()));
                } catch (NoSuchFileException ignored) {
                    // Another process has just renamed or deleted it.
                }
            }
        }
        found.sort(Comparator.comparing(Kept::used).reversed());
        return found;
    }

    private Path path(String key) {
        return folder.resolve(PREFIX + key + WHOLE);
    }
}
