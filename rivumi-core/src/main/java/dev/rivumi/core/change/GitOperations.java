package dev.rivumi.core.change;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** What applying and committing changes needs of git. {@code rivumi-git} provides it. */
public interface GitOperations {
    /** A commit to make on top of {@code base}, or of the folder's {@code HEAD} if that is null. */
    record Proposal(List<FileEdit> edits, @Nullable String base, String branch, String message) {}

    record Committed(String id, List<String> warnings) {}

    static Optional<GitOperations> find() {
        return ServiceLoader.load(GitOperations.class, GitOperations.class.getClassLoader())
                .findFirst();
    }

    /** Returns those of a folder's new paths that clash with what git tracks outside a sparse checkout. */
    List<String> trackedOutsideCheckout(Path folder, List<String> paths) throws IOException;

    /** Throws unless the folder's repository could take a commit on a new branch of this name. */
    void checkBranch(Path folder, String branch) throws IOException;

    Committed commit(Path folder, Proposal proposal) throws IOException;
}
