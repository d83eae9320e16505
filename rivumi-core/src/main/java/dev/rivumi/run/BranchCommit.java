package dev.rivumi.run;

import dev.rivumi.core.change.GitOperations;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * The commit that {@link Changes#commitTo} made.
 *
 * @param id the commit's full id
 * @param branch the name of the branch that points to it
 * @param warnings what its reader should know, such as that the folder had other edits, which the commit lacks
 */
public record BranchCommit(String id, String branch, List<String> warnings) {
    /** Copies the warnings. */
    public BranchCommit {
        warnings = List.copyOf(warnings);
    }

    /**
     * Checks, before a run is paid for, that a repository could take a commit on a new branch. It changes nothing.
     *
     * @throws IOException if there is no repository with a commit, or the branch's name is taken or invalid
     */
    public static void check(Path repository, String branch) throws IOException {
        git().checkBranch(repository, branch);
    }

    static GitOperations git() {
        return GitOperations.find()
                .orElseThrow(() -> new IllegalStateException(
                        "Committing needs dev.rivumi:rivumi-git. Add it to the application's dependencies."));
    }

    @Override
    public String toString() {
        return id + " on " + branch;
    }
}
