package dev.rivumi.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.internal.Json;
import dev.rivumi.core.internal.Texts;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file or symbolic link of a request. Immutable. Its path is checked when the request is built. */
public final class SourceFile {
    private final String path;
    private final byte[] content;
    private final boolean executable;
    private final @Nullable String linkTarget;

    /** Takes ownership of the array. */
    SourceFile(String path, byte[] content, boolean executable, @Nullable String linkTarget) {
        this.path = Objects.requireNonNull(path, "path");
        this.content = content;
        this.executable = executable;
        this.linkTarget = linkTarget;
    }

    /**
     * Returns a file that holds the text as UTF-8, with its line ends and any byte order mark unchanged.
     *
     * @throws RequestRefusedException if the text holds half a surrogate pair
     */
    public static SourceFile text(String path, String text) {
        if (!Texts.isWellFormed(text)) {
            throw new RequestRefusedException(
                    RequestProblem.INVALID_FILE_CONTENT, brokenUnicode(path), Json.pointer("/files", path));
        }
        return new SourceFile(path, text.getBytes(UTF_8), false, null);
    }

    /** Returns a file that holds a copy of any bytes, text or not. */
    public static SourceFile binary(String path, byte[] content) {
        return new SourceFile(path, content.clone(), false, null);
    }

    /** Returns a symbolic link. Its target is relative to the link's folder and must stay inside the tree. */
    public static SourceFile link(String path, String target) {
        return new SourceFile(path, new byte[0], false, Objects.requireNonNull(target, "target"));
    }

    static String brokenUnicode(String path) {
        return "The text of " + Texts.quote(path)
                + " holds half a surrogate pair, which is not Unicode. Repair it, or give the file as bytes (base64).";
    }

    /** Returns this file with its executable bit set or cleared. A link has no such bit, and is returned as it is. */
    public SourceFile withExecutable(boolean executable) {
        return linkTarget != null ? this : new SourceFile(path, content, executable, null);
    }

    /** Returns its path from the root of the tree, with {@code /} between folders. */
    public String path() {
        return path;
    }

    /** Returns a new read-only view of its bytes, without copying them; empty for a link. */
    public ByteBuffer content() {
        return ByteBuffer.wrap(content).asReadOnlyBuffer();
    }

    /** Returns its length in bytes; 0 for a link. */
    public int size() {
        return content.length;
    }

    /** Returns whether it may be executed. */
    public boolean executable() {
        return executable;
    }

    /** Returns what it points to, if it is a link. */
    public Optional<String> linkTarget() {
        return Optional.ofNullable(linkTarget);
    }

    /** Returns whether it is a file of UTF-8 without NUL, however it was given. Only such files can be patched. */
    public boolean isText() {
        return linkTarget == null && Texts.isText(ByteBuffer.wrap(content));
    }

    byte[] bytes() {
        return content;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SourceFile that
                && path.equals(that.path)
                && executable == that.executable
                && Objects.equals(linkTarget, that.linkTarget)
                && Arrays.equals(content, that.content);
    }

    @Override
    public int hashCode() {
        return Objects.hash(path, content.length);
    }

    /** Gives the path and size, never the content. */
    @Override
    public String toString() {
        return Texts.escape(linkTarget != null ? path + " -> " + linkTarget : path + " (" + size() + " bytes)", false);
    }
}
