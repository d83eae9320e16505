package dev.rivumi.git.repository;

import dev.rivumi.core.internal.HostPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a repository's parts are.
 *
 * @param top the folder that holds {@code .git}; null if the git folder itself was found
 * @param gitFolder what belongs to one work tree, such as HEAD and the index
 * @param commonFolder what all its work trees share, such as objects and branches
 */
record RepositoryPaths(@Nullable Path top, Path gitFolder, Path commonFolder) {
    private static final String POINTER = "gitdir: ";

    static Optional<RepositoryPaths> ofWorkTree(Path top) throws IOException {
        Path dotGit = top.resolve(".git");
        if (!Files.isRegularFile(dotGit)) {
            return of(top, dotGit);
        }
        // In a linked work tree or a submodule, .git is a file that names the real folder.
        String pointer = SmallFiles.text(dotGit).strip();
        return pointer.startsWith(POINTER)
                ? of(top, HostPaths.locate(top, pointer.substring(POINTER.length())))
                : Optional.empty();
    }

    static Optional<RepositoryPaths> ofGitFolder(Path folder) throws IOException {
        return of(null, folder);
    }

    private static Optional<RepositoryPaths> of(@Nullable Path top, Path gitFolder) throws IOException {
        if (!Files.isRegularFile(gitFolder.resolve("HEAD"))) {
            return Optional.empty();
        }
        Path common = HostPaths.locate(
                gitFolder, SmallFiles.text(gitFolder.resolve("commondir")).strip());
        return Files.isDirectory(common.resolve("objects")) && Files.isDirectory(common.resolve("refs"))
                ? Optional.of(new RepositoryPaths(top, gitFolder.toRealPath(), common.toRealPath()))
                : Optional.empty();
    }

    boolean isLinkedWorkTree() {
        return !gitFolder.equals(commonFolder);
    }
}
