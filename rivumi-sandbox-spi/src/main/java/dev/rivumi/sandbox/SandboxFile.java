package dev.rivumi.sandbox;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file or link for {@link Sandbox#write}. Immutable. Its content never appears in {@link #toString()}. */
public final class SandboxFile {
    private static final int DEFAULT_MODE = 0644;

    private final String path;
    private final ByteBuffer content;
    private final int mode;
    private final @Nullable String linkTarget;

    private SandboxFile(String path, ByteBuffer content, int mode, @Nullable String linkTarget) {
        if (Texts.requireExact(path, "A path").isEmpty()
                || Arrays.asList(path.split("/", -1)).contains("..")) {
            throw new IllegalArgumentException("A path must not be empty or hold '..'. Name the file directly.");
        }
        if ((mode & ~0777) != 0) {
            throw new IllegalArgumentException("A mode holds permission bits only, such as 0644 or 0755.");
        }
        this.path = path;
        this.content = content.asReadOnlyBuffer();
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
        return new SandboxFile(path, content, DEFAULT_MODE, null);
    }

    /** Returns a symbolic link. */
    public static SandboxFile link(String path, String target) {
        if (Texts.requireExact(target, "A link's target").isEmpty()) {
            throw new IllegalArgumentException("A link's target must not be empty.");
        }
        return new SandboxFile(path, ByteBuffer.allocate(0), 0777, target);
    }

    /** Returns this file with other permission bits, such as {@code 0755}. */
    public SandboxFile withMode(int mode) {
        return new SandboxFile(path, content, mode, linkTarget);
    }

    /** Returns where it goes. */
    public String path() {
        return path;
    }

    /** Returns a new read-only view of its bytes; empty for a link. */
    public ByteBuffer content() {
        return content.slice();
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
        return linkTarget != null ? path + " -> " + linkTarget : path + " (" + content.remaining() + " bytes)";
    }
}
