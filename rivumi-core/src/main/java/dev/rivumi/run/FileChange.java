package dev.rivumi.run;

import dev.rivumi.core.change.FileEdit;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.request.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One file or symbolic link that a run added, modified or deleted. Immutable.
 *
 * <p>The factories throw {@link IllegalArgumentException} for a path or a link's target that a request could not hold.
 */
public final class FileChange {
    private final FileEdit edit;

    FileChange(FileEdit edit) {
        this.edit = edit;
    }

    /** Returns the addition of a file. */
    public static FileChange added(SourceFile file) {
        return new FileChange(FileEdit.between(null, file.entry()));
    }

    /** Returns a change to a file's bytes or executable bit, to a link's target, or from one kind to the other. */
    public static FileChange modified(SourceFile before, SourceFile after) {
        if (!before.path().equals(after.path())) {
            throw new IllegalArgumentException("A file keeps its path. Give a rename as a deletion and an addition.");
        }
        return new FileChange(FileEdit.between(before.entry(), after.entry()));
    }

    /** Returns the deletion of a file. */
    public static FileChange deleted(SourceFile before) {
        return new FileChange(FileEdit.between(before.entry(), null));
    }

    /** Returns its path from the root of the tree. */
    public String path() {
        return edit.path();
    }

    /** Returns whether the file was deleted. */
    public boolean deleted() {
        return edit.after() == null;
    }

    /** Returns its new permission bits, {@code 0644} or {@code 0755}; {@code 0120000} for a link; 0 if it was deleted. */
    public int mode() {
        return after().map(after -> after.isLink() ? after.mode() : after.permissions())
                .orElse(0);
    }

    /** Returns what it now points to, if it is a link. */
    public Optional<String> linkTarget() {
        return after().filter(Entry::isLink).map(Entry::linkTarget);
    }

    /** Returns its new length in bytes; 0 if it is a link or was deleted. */
    public long size() {
        return bytes().size();
    }

    /** Opens a stream of its new bytes; empty if it is a link or was deleted. */
    public InputStream open() throws IOException {
        return bytes().open();
    }

    /** Reads all its new bytes into a read-only buffer; empty if it is a link or was deleted. */
    public ByteBuffer content() {
        return ByteBuffer.wrap(bytes().toBytes()).asReadOnlyBuffer();
    }

    /** Returns the SHA-256 of its original bytes, or of a link's target, in lower-case hexadecimal, unless it is new. */
    public Optional<String> originalSha256() {
        return Optional.ofNullable(edit.original())
                .map(original -> original.digest().toString());
    }

    /** Returns what it does to its path. It is for Rivumi's own modules. */
    public FileEdit edit() {
        return edit;
    }

    private Optional<Entry> after() {
        return Optional.ofNullable(edit.after());
    }

    private Content bytes() {
        return after().map(Entry::content).orElse(Content.EMPTY);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FileChange that && edit.equals(that.edit);
    }

    @Override
    public int hashCode() {
        return edit.hashCode();
    }

    /** Leaves the content out. */
    @Override
    public String toString() {
        return (deleted() ? "deleted " : edit.original() == null ? "added " : "modified ") + path();
    }
}
