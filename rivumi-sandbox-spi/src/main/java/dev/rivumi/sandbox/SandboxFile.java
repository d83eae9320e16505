package dev.rivumi.sandbox;

import dev.rivumi.sandbox.internal.ByteStreams;
import dev.rivumi.sandbox.internal.SandboxTexts;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file or link for {@link Sandbox#write}. Immutable. Its content never appears in {@link #toString()}. */
public final class SandboxFile {
    /** Where the bytes of a file come from, when they are not in memory. */
    @FunctionalInterface
    public interface Source {
        /** Opens a new stream of the same bytes on each call. The caller closes it. */
        InputStream open() throws IOException;
    }

    private static final int DEFAULT_MODE = 0644;

    private final String path;
    private final long size;
    private final Source source;
    private final int mode;
    private final @Nullable String linkTarget;

    private SandboxFile(String path, long size, Source source, int mode, @Nullable String linkTarget) {
        if (SandboxTexts.requireExact(path, "A path").isEmpty()
                || Arrays.asList(path.split("/", -1)).contains("..")) {
            throw new IllegalArgumentException("A path must not be empty or hold '..'. Name the file directly.");
        }
        if ((mode & ~0777) != 0) {
            throw new IllegalArgumentException("A mode holds permission bits only, such as 0644 or 0755.");
        }
        this.path = path;
        this.size = size;
        this.source = source;
        this.mode = mode;
        this.linkTarget = linkTarget;
    }

    /** Returns a file of mode 0644 that holds the text as UTF-8. Broken Unicode is refused, never replaced. */
    public static SandboxFile of(String path, String text) {
        try {
            return of(path, StandardCharsets.UTF_8.newEncoder().encode(CharBuffer.wrap(text)));
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("The text holds half a surrogate pair. Pass bytes instead.", e);
        }
    }

    /** Returns a file of mode 0644 that holds a copy of the bytes. */
    public static SandboxFile of(String path, byte[] content) {
        return of(path, ByteBuffer.wrap(content.clone()));
    }

    /** Returns a file of mode 0644 that holds the buffer's remaining bytes. They are not copied, so leave them be. */
    public static SandboxFile of(String path, ByteBuffer content) {
        ByteBuffer bytes = content.slice();
        return of(path, bytes.remaining(), () -> streamOf(bytes.slice()));
    }

    /** Returns a file of mode 0644 whose bytes, exactly {@code size} of them, are read when it is written. */
    public static SandboxFile of(String path, long size, Source source) {
        if (size < 0) {
            throw new IllegalArgumentException("A size must not be negative.");
        }
        return new SandboxFile(path, size, source, DEFAULT_MODE, null);
    }

    /** Returns a symbolic link. */
    public static SandboxFile link(String path, String target) {
        if (SandboxTexts.requireExact(target, "A link's target").isEmpty()) {
            throw new IllegalArgumentException("A link's target must not be empty.");
        }
        return new SandboxFile(path, 0, InputStream::nullInputStream, 0777, target);
    }

    /** Returns this file with other permission bits, such as {@code 0755}. */
    public SandboxFile withMode(int mode) {
        return new SandboxFile(path, size, source, mode, linkTarget);
    }

    /** Returns where it goes. */
    public String path() {
        return path;
    }

    /** Returns its length in bytes; 0 for a link. */
    public long size() {
        return size;
    }

    /** Opens a new stream of its bytes, which fails if they prove to be more or fewer than {@link #size()}. */
    public InputStream open() throws IOException {
        InputStream in = source.open();
        return ByteStreams.input(new SizedSource(in, path, size), in);
    }

    /**
     * Returns a read-only copy of its bytes; empty for a link. It holds them all in memory, so prefer {@link #open()}.
     *
     * @throws UncheckedIOException if the source fails
     */
    public ByteBuffer content() {
        try (InputStream in = open()) {
            return ByteBuffer.wrap(in.readAllBytes()).asReadOnlyBuffer();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns its permission bits. */
    public int mode() {
        return mode;
    }

    /** Returns what it points to, if it is a link. */
    public Optional<String> linkTarget() {
        return Optional.ofNullable(linkTarget);
    }

    @Override
    public String toString() {
        return linkTarget != null ? path + " -> " + linkTarget : path + " (" + size + " bytes)";
    }

    private static InputStream streamOf(ByteBuffer rest) {
        return ByteStreams.input(
                (into, offset, length) -> {
                    int count = Math.min(length, rest.remaining());
                    rest.get(into, offset, count);
                    return count == 0 ? -1 : count;
                },
                () -> {});
    }
}
