package dev.rivumi.runtime.patch;

import dev.rivumi.core.tree.Change;
import dev.rivumi.git.diff.GitPatch;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.Changes;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * What an agent changed. With a violation it still holds the changes that were allowed, and they still apply.
 *
 * @param edits how the patched tree differs from the request's, sorted by path
 * @param changes the same, as a result holds them
 * @param text the same, as a diff for {@code git apply}
 * @param droppedFiles new files that were left out; a folder, ending in a slash, where they were too many to list
 * @param warnings sentences that name whatever was left out, but for known junk
 * @param violation why the run must fail, naming the paths
 * @param refusedPaths all the paths that it concerns
 */
public record Patch(
        List<Change> edits,
        Changes changes,
        String text,
        List<String> droppedFiles,
        List<String> warnings,
        Optional<String> violation,
        List<String> refusedPaths) {
    public static final Patch EMPTY = empty(List.of());

    public static final Patch UNCOLLECTED = empty(List.of(
            "The host stopped before it had collected the agent's latest changes, so they are not in the patch."));

    static Patch empty(List<String> warnings) {
        return new Patch(List.of(), Changes.NONE, "", List.of(), warnings, Optional.empty(), List.of());
    }

    /** Makes a patch without a violation again, from the overlay of its edits and what it had left out. */
    public static Patch of(RunRequest request, WorkspaceEdits saved, List<String> droppedFiles, List<String> warnings)
            throws IOException {
        List<Change> edits = saved.editsOf(request.tree());
        GitPatch patch = GitPatch.of(
                        request.tree(),
                        request.repository(),
                        edits,
                        request.policy().maxChangedBytes())
                .orElseThrow(() -> new IOException("It passes this host's maxChangedBytes."));
        return new Patch(edits, patch.changes(), patch.text(), droppedFiles, warnings, Optional.empty(), List.of());
    }

    /** Leaves the content out. */
    @Override
    public String toString() {
        return edits.size() + " changed, " + droppedFiles.size() + " dropped";
    }
}
