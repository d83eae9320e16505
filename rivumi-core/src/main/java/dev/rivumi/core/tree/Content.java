package dev.rivumi.core.tree;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Bytes that never change, wherever they are kept. Two are equal if their digests are. Thread-safe. */
public abstract class Content {
    public static final Content EMPTY = of(new byte[0]);

    private final Digest digest;
    private final long size;

    /** The digest must be one that this host, or another of its store, computed. */
    protected Content(Digest digest, long size) {
        this.digest = digest;
        this.size = size;
    }

    /** Keeps the array in the heap, so nothing may change it afterwards. Anything large belongs in a {@link Spool}. */
    public static Content of(byte[] bytes) {
        return new Content(Digest.of(bytes), bytes.length) {
            @Override
            public InputStream open() {
                return new ByteArrayInputStream(bytes);
            }
        };
    }

    public final Digest digest() {
        return digest;
    }

    public final long size() {
        return size;
    }

    /** Opens a stream of exactly {@link #size()} bytes. */
    public abstract InputStream open() throws IOException;

    /** Reads it whole, for a caller that has bounded its size. */
    public final byte[] toBytes() {
        byte[] bytes = new byte[Math.toIntExact(size)];
        try (InputStream in = open()) {
            if (in.readNBytes(bytes, 0, bytes.length) < bytes.length) {
                throw new IOException("The content " + digest + " is cut short.");
            }
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof Content that && digest.equals(that.digest);
    }

    @Override
    public final int hashCode() {
        return digest.hashCode();
    }

    @Override
    public final String toString() {
        return size + " bytes";
    }
}
