package dev.rivumi.git.commit;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.git.repository.GitIndex;
import dev.rivumi.git.repository.GitRepository;
import java.io.IOException;
import java.util.Optional;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.lib.ObjectReader;

/** What git tracks but keeps out of the work tree. Paths are from the repository's root. */
final class SparseCheckout {
    private SparseCheckout() {}

    /** Returns whether such a file is at the path, or where one of its folders would be. */
    static boolean leavesOut(GitRepository repository, String path) throws IOException {
        GitIndex index = repository.index();
        for (String step = path; !step.isEmpty(); step = Entry.parentOf(step)) {
            if (index.find(step).filter(GitIndex.Tracked::skipWorkTree).isPresent()) {
                return true;
            }
            Optional<GitIndex.Tracked> folder = index.find(step + "/");
            if (folder.isPresent()) {
                return step.equals(path) || holds(repository, folder.get(), path.substring(step.length() + 1));
            }
        }
        return false;
    }

    /** Returns whether a new file would stand on such a file, or on a folder of them. */
    static boolean clashesWith(GitRepository repository, String path) throws IOException {
        return leavesOut(repository, path) || leavesOutBelow(repository, path);
    }

    private static boolean leavesOutBelow(GitRepository repository, String path) throws IOException {
        String folder = path + "/";
        return repository.index().tracksBelow(path)
                && repository.index().entries().stream()
                        .anyMatch(entry -> entry.skipWorkTree() && entry.path().startsWith(folder));
    }

    /** A sparse index lists only the folder's tree. One that cannot be read may hold anything. */
    private static boolean holds(GitRepository repository, GitIndex.Tracked folder, String path) throws IOException {
        if (repository.usesSha256()) {
            return true;
        }
        try (ObjectReader reader = repository.jgit().newObjectReader()) {
            return TreeEditor.of(reader, folder.id()).obstacle(path).isPresent();
        } catch (MissingObjectException inAPartialClone) {
            return true;
        }
    }
}
