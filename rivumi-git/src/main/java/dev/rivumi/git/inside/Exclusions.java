package dev.rivumi.git.inside;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** What a loader kept out of a request, so that the request's history does not bring it back. */
public interface Exclusions {
    /** Why a file was left out. */
    enum Reason {
        BY_CALLER("ignore(...) leaves out", "Stop ignoring it, ask only for commits that lack it"),
        IGNORED("git now ignores, so it may be a secret", "Ask only for commits that lack it"),
        SPARSE("lies outside the sparse checkout", "Widen the checkout"),
        NOT_TAKEN("is in the folder but was left out", "Track it with git add, ask only for commits that lack it");

        final String clause;
        final String remedy;

        Reason(String clause, String remedy) {
            this.clause = clause;
            this.remedy = remedy;
        }
    }

    /** Is shown a file that lies in the work tree and was left out. */
    @FunctionalInterface
    interface Visitor {
        void visit(String path, Path file, long size, Reason reason) throws IOException;
    }

    /** Returns the rule that leaves out a path which the request lacks; nothing if the file is simply gone. */
    Optional<Reason> reason(String path) throws IOException;

    /** Shows the left-out files of the work tree, but for those that builds and package managers put there. */
    void onDisk(Visitor visitor) throws IOException;
}
