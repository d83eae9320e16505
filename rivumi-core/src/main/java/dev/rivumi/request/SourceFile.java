package dev.rivumi.request;

import dev.rivumi.core.internal.Json;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file or symbolic link of a request. Immutable. Its path is checked when the request is built. */
public final class SourceFile {
    private final Entry entry;

    SourceFile(Entry entry) {
        Objects.requireNonNull(entry.path(), "path");
        this.entry = entry;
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
        return new SourceFile(Entry.text(path, text));
    }

    /** Returns a file that holds a copy of any bytes, text or not. */
    public static SourceFile binary(String path, byte[] content) {
        return new SourceFile(Entry.file(path, false, Content.of(content.clone())));
    }

    /** Returns a symbolic link. The host never follows it. */
    public static SourceFile link(String path, String target) {
        return new SourceFile(Entry.link(path, Objects.requireNonNull(target, "target")));
    }

    static String brokenUnicode(String path) {
        return "The text of " + Texts.quote(path)
                + " holds half a surrogate pair, which is not Unicode. Repair it, or give the file as bytes (base64).";
    }

    /** Returns this file with its executable bit set or cleared. A link has no such bit, and is returned as it is. */
    public SourceFile withExecutable(boolean executable) {
        return entry.isLink() ? this : new SourceFile(Entry.file(path(), executable, entry.content()));
    }

    /** Returns its path from the root of the tree, with {@code /} between folders. */
    public String path() {
        return entry.path();
    }

    /** Opens a stream of its bytes; empty for a link. */
    public InputStream open() throws IOException {
        return entry.content().open();
    }

    /** Reads all its bytes into a read-only buffer; empty for a link. */
    public ByteBuffer content() {
        return ByteBuffer.wrap(entry.content().toBytes()).asReadOnlyBuffer();
    }

    /** Returns its length in bytes; 0 for a link. */
    public int size() {
        return Math.toIntExact(entry.size());
    }

    /** Returns whether it may be executed. */
    public boolean executable() {
        return entry.executable();
    }

    /** Returns what it points to, if it is a link. */
    public Optional<String> linkTarget() {
        return entry.isLink() ? Optional.of(entry.linkTarget()) : Optional.empty();
    }

    /** Returns whether it is a file of UTF-8 without NUL, however it was given. */
    public boolean isText() {
        return entry.isText();
    }

    /** Returns it as an entry of a tree. It is for Rivumi's own modules. */
    public Entry entry() {
        return entry;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SourceFile that && entry.equals(that.entry);
    }

    @Override
    public int hashCode() {
        return entry.hashCode();
    }

    /** Gives the path and size, never the content. */
    @Override
    public String toString() {
        return Texts.escape(path() + (entry.isLink() ? " -> " + entry.linkTarget() : " (" + size() + " bytes)"), false);
    }
}
