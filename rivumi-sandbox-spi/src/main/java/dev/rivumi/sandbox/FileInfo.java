package dev.rivumi.sandbox;

import dev.rivumi.sandbox.internal.SandboxTexts;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An entry that {@link Sandbox#walk} found. Immutable. */
public final class FileInfo {
    /** What an entry is. */
    public enum Type {
        /** A regular file. */
        FILE,
        /** A folder. */
        FOLDER,
        /** A symbolic link. */
        LINK,
        /** A FIFO, socket or device. */
        SPECIAL
    }

    private final String path;
    private final Type type;
    private final long size;
    private final int mode;
    private final String linkTarget;
    private final boolean unchanged;

    private FileInfo(String path, Type type, long size, int mode, String linkTarget, boolean unchanged) {
        this.path = Objects.requireNonNull(path, "path");
        this.type = Objects.requireNonNull(type, "type");
        this.size = size;
        this.mode = mode;
        this.linkTarget = Objects.requireNonNull(linkTarget, "linkTarget");
        this.unchanged = unchanged;
    }

    /** Returns an entry, for backends and for tests. The link's target is empty for all but a link. */
    public static FileInfo of(String path, Type type, long size, int mode, String linkTarget) {
        return new FileInfo(path, type, size, mode, linkTarget, false);
    }

    /** Returns this entry, flagged {@link #unchanged()}. */
    public FileInfo asUnchanged() {
        return new FileInfo(path, type, size, mode, linkTarget, true);
    }

    /**
     * Returns its path from the folder walked. A byte that is not valid UTF-8 appears as the lone surrogate {@code
     * U+DC00} plus its value, so that it is never mistaken for a valid name.
     */
    public String path() {
        return path;
    }

    /** Returns what it is. A link is never followed. */
    public Type type() {
        return type;
    }

    /** Returns the length of a regular file in bytes, otherwise 0. */
    public long size() {
        return size;
    }

    /** Returns its permission bits, such as {@code 0644}. */
    public int mode() {
        return mode;
    }

    /** Returns what it points to, if it is a link. */
    public Optional<String> linkTarget() {
        return type == Type.LINK ? Optional.of(linkTarget) : Optional.empty();
    }

    /** Returns whether it is a regular file that its owner may execute. */
    public boolean executable() {
        return type == Type.FILE && (mode & 0100) != 0;
    }

    /**
     * Returns whether the backend vouches that it is, with everything below it, exactly what the workspace's {@link
     * Layer} has at the same path. Only {@link Sandbox#walkChanges} sets this. An entry without it may be unchanged too.
     */
    public boolean unchanged() {
        return unchanged;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FileInfo that
                && path.equals(that.path)
                && type == that.type
                && size == that.size
                && mode == that.mode
                && linkTarget.equals(that.linkTarget)
                && unchanged == that.unchanged;
    }

    @Override
    public int hashCode() {
        return Objects.hash(path, type, size, mode, linkTarget, unchanged);
    }

    /** Gives one line that is safe to log. */
    @Override
    public String toString() {
        return SandboxTexts.printable(
                type + " " + path + linkTarget().map(" -> "::concat).orElse("") + " (" + size + " bytes, mode "
                        + Integer.toOctalString(mode) + (unchanged ? ", unchanged)" : ")"));
    }
}
