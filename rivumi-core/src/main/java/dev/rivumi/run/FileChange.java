package dev.rivumi.run;

import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.request.SourceFile;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One file that a run added, modified or deleted. Immutable.
 *
 * <p>The factories throw {@link IllegalArgumentException} for a link, and for a path that a request could not hold.
 */
public final class FileChange {
    /**
     * What the file was before.
     *
     * @param sha256 the digest of its bytes, in lower-case hexadecimal
     * @param executable whether it could be executed
     */
    record Original(String sha256, boolean executable) {}

    private final String path;
    private final @Nullable Original original;
    private final @Nullable SourceFile after;

    FileChange(String path, @Nullable Original original, @Nullable SourceFile after) {
        PathRules.problem(path).ifPresent(problem -> {
            throw new IllegalArgumentException("The changed path " + Texts.quote(path) + " " + problem + ".");
        });
        this.path = path;
        this.original = original;
        this.after = after;
    }

    /** Returns the addition of a file. */
    public static FileChange added(SourceFile file) {
        return new FileChange(file.path(), null, regular(file));
    }

    /** Returns a change to a file's bytes, its executable bit or both. */
    public static FileChange modified(SourceFile before, SourceFile after) {
        if (!before.path().equals(after.path())) {
            throw new IllegalArgumentException("A file keeps its path. Give a rename as a deletion and an addition.");
        }
        return new FileChange(before.path(), originalOf(before), regular(after));
    }

    /** Returns the deletion of a file. */
    public static FileChange deleted(SourceFile before) {
        return new FileChange(before.path(), originalOf(before), null);
    }

    /** Returns its path from the root of the tree. */
    public String path() {
        return path;
    }

    /** Returns whether the file was deleted. */
    public boolean deleted() {
        return after == null;
    }

    /** Returns its new permission bits, {@code 0644} or {@code 0755}; 0 if it was deleted. */
    public int mode() {
        return after == null ? 0 : after.executable() ? 0755 : 0644;
    }

    /** Returns a new read-only view of all its new bytes; empty if it was deleted. */
    public ByteBuffer content() {
        return after == null ? ByteBuffer.allocate(0).asReadOnlyBuffer() : after.content();
    }

    /** Returns the SHA-256 of its original bytes in lower-case hexadecimal, unless the file is new. */
    public Optional<String> originalSha256() {
        return original().map(Original::sha256);
    }

    Optional<Original> original() {
        return Optional.ofNullable(original);
    }

    boolean executable() {
        return after != null && after.executable();
    }

    static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-256.", e);
        }
    }

    private static Original originalOf(SourceFile file) {
        MessageDigest digest = sha256();
        digest.update(regular(file).content());
        return new Original(HexFormat.of().formatHex(digest.digest()), file.executable());
    }

    private static SourceFile regular(SourceFile file) {
        if (file.linkTarget().isPresent()) {
            throw new IllegalArgumentException("A run cannot change the link " + Texts.quote(file.path()) + ".");
        }
        return file;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FileChange that
                && path.equals(that.path)
                && Objects.equals(original, that.original)
                && Objects.equals(after, that.after);
    }

    @Override
    public int hashCode() {
        return Objects.hash(path, original, after);
    }

    /** Leaves the content out. */
    @Override
    public String toString() {
        return (after == null ? "deleted " : original == null ? "added " : "modified ") + path;
    }
}
