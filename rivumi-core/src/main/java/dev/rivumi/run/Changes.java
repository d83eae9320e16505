package dev.rivumi.run;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rivumi.core.change.Edit;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Change;
import dev.rivumi.core.tree.Tree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a run changed, as values: the same changes as its patch. Immutable. */
public final class Changes {
    /** No changes. */
    public static final Changes NONE = new Changes(List.of(), null);

    private static final int COMMIT_DIGITS = 40;

    private final List<FileChange> files;
    private final @Nullable String commit;

    private Changes(List<FileChange> files, @Nullable String commit) {
        this.files = files;
        this.commit = commit;
    }

    /**
     * Returns the given changes.
     *
     * @throws IllegalArgumentException if two have the same path
     */
    public static Changes of(Collection<FileChange> files) {
        List<FileChange> sorted =
                files.stream().sorted(Comparator.comparing(FileChange::path)).toList();
        for (int i = 1; i < sorted.size(); i++) {
            if (sorted.get(i).path().equals(sorted.get(i - 1).path())) {
                throw new IllegalArgumentException(Texts.quote(sorted.get(i).path()) + " is changed twice.");
            }
        }
        return new Changes(sorted, null);
    }

    /** @hidden */
    public static Changes of(List<Change> changes, Tree repository) {
        Changes all = of(changes.stream()
                .map(change -> new FileChange(Edit.between(change.before(), change.after())))
                .toList());
        return repository
                .find("commit")
                .filter(entry -> entry.size() <= COMMIT_DIGITS + 1)
                .map(entry -> new String(entry.content().toBytes(), US_ASCII).strip())
                .filter(Changes::isCommit)
                .map(all::on)
                .orElse(all);
    }

    /** Returns the id of the commit that was run, if the request was made from one. */
    public Optional<String> baseCommit() {
        return Optional.ofNullable(commit);
    }

    Changes on(String baseCommit) {
        return new Changes(files, baseCommit);
    }

    static boolean isCommit(String id) {
        return id.length() == COMMIT_DIGITS && id.chars().allMatch(HexFormat::isHexDigit);
    }

    /** Returns each file's change, sorted by path. */
    public List<FileChange> files() {
        return files;
    }

    /** Returns whether nothing changed. */
    public boolean isEmpty() {
        return files.isEmpty();
    }

    /**
     * Makes all the changes in a folder, or none of them. It follows no link below the folder. Nothing else should
     * write to the folder meanwhile.
     *
     * @throws ChangeConflictException if a file no longer has its original bytes, or something is in a new file's way
     * @throws IOException if the file system fails, after undoing what had been done
     */
    public void applyTo(Path folder) throws IOException {
        Path root = folder.toRealPath();
        List<String> conflicts = new Conflicts(root, files).find();
        if (!conflicts.isEmpty()) {
            throw new ChangeConflictException(conflicts);
        }
        if (!files.isEmpty()) {
            new FolderUpdate(root).apply(files);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Changes that && files.equals(that.files);
    }

    @Override
    public int hashCode() {
        return files.hashCode();
    }

    @Override
    public String toString() {
        return files.toString();
    }
}
