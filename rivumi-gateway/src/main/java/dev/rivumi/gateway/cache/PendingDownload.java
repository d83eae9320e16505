package dev.rivumi.gateway.cache;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/**
 * Writes a download as a {@link ReplyFile} under a name of its own, and renames it once it is whole. No method fails: a draft
 * that cannot be written is given up. Not thread-safe.
 */
public final class PendingDownload implements AutoCloseable {
    private final CacheFolder folder;
    private final Path draft;
    private final Path target;
    private final OutputStream out;
    private final Consumer<Exception> failures;
    private final Checksum checksum = new CRC32C();
    private long reserved;
    private boolean closed;

    private PendingDownload(CacheFolder folder, String key, Consumer<Exception> failures) throws IOException {
        this.folder = folder;
        this.draft = folder.newDraft(key);
        this.target = folder.file(key);
        this.out = Files.newOutputStream(draft, StandardOpenOption.WRITE);
        this.failures = failures;
    }

    static @Nullable PendingDownload begin(CacheFolder folder, String key, byte[] head, Consumer<Exception> failures) {
        try {
            PendingDownload draft = new PendingDownload(folder, key, failures);
            draft.append(head, head.length);
            return draft;
        } catch (IOException | DirectoryIteratorException e) {
            failures.accept(e);
            return null;
        }
    }

    public void append(byte[] bytes, int length) {
        try {
            if (closed || !folder.reserve(length)) {
                close();
                return;
            }
            reserved += length;
            checksum.update(bytes, 0, length);
            out.write(bytes, 0, length);
        } catch (IOException | DirectoryIteratorException e) {
            failures.accept(e);
            close();
        }
    }

    /** Says that the body is whole, and lets others find it. */
    public void commit() {
        byte[] tail = ReplyFile.tail(checksum);
        append(tail, tail.length);
        if (closed) {
            return;
        }
        try {
            out.close();
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            failures.accept(e);
        }
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        folder.release(reserved);
        try (out) {
            Files.deleteIfExists(draft);
        } catch (IOException e) {
            failures.accept(e);
        }
    }
}
