package dev.rivumi.runtime.patch;

import dev.rivumi.run.Changes;
import dev.rivumi.run.FileChange;
import java.util.List;
import java.util.Optional;

/**
 * What an agent changed. With a violation it still holds the changes that were allowed, and they still apply.
 *
 * @param changes the changes as values
 * @param text the same changes as a diff for {@code git apply}
 * @param droppedFiles new files that were left out; a folder, ending in a slash, where they were too many to list
 * @param violation why the run must fail, naming the paths
 */
public record Patch(Changes changes, String text, List<String> droppedFiles, Optional<String> violation) {
    /** No changes. */
    public static final Patch EMPTY = new Patch(Changes.NONE, "", List.of(), Optional.empty());

    /** Returns the paths that were added, modified or deleted. */
    public List<String> changedFiles() {
        return changes.files().stream().map(FileChange::path).toList();
    }

    /** Leaves the content out. */
    @Override
    public String toString() {
        return changes.files().size() + " changed, " + droppedFiles.size() + " dropped";
    }
}
