package dev.rivumi.runtime.lifecycle.steps;

import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.inside.GitFolders;
import dev.rivumi.request.RunRequest;
import java.io.IOException;
import java.util.List;

/** The {@code .git} folders of one run's sandboxes. The host makes them, and never reads one back. */
public record RunGitFolders(GitFolders folders, String owner, RunRequest request) {
    public boolean isFromRepository() {
        return !request.repository().isEmpty();
    }

    /** Returns the repository of the request's files, in which {@code git diff} also shows the given new ones. */
    public Tree ofRequest(List<String> newFiles) throws IOException {
        return folders.of(owner, request.tree(), request.repository(), newFiles);
    }

    /** Returns a repository with one commit of other files, and nothing of the request's. */
    public Tree of(Tree files) throws IOException {
        return folders.of(owner, files, Tree.EMPTY, List.of());
    }
}
