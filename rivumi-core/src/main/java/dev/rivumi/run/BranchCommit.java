package dev.rivumi.run;

import dev.rivumi.core.change.GitOperations;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The commit that {@link Changes#commitTo} made. Immutable. */
public final class BranchCommit {
    private final String id;
    private final String branch;
    private final List<String> warnings;

    BranchCommit(String id, String branch, List<String> warnings) {
        this.id = id;
        this.branch = branch;
        this.warnings = List.copyOf(warnings);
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

    /** Returns the commit's full id. */
    public String id() {
        return id;
    }

    /** Returns the name of the branch that points to it. */
    public String branch() {
        return branch;
    }

    /** Returns what its reader should know, such as that the folder had other edits, which the commit lacks. */
    public List<String> warnings() {
        return warnings;
    }

    @Override
    public String toString() {
        return id + " on " + branch;
    }
}
