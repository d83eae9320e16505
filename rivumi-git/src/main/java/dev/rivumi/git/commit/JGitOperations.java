package dev.rivumi.git.commit;

import static dev.rivumi.git.commit.PatchCommit.refusal;

import dev.rivumi.core.change.GitOperations;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.git.repository.GitRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Answers core's questions about a folder's repository, and commits to it. */
public final class JGitOperations implements GitOperations {
    @Override
    public List<String> trackedOutsideCheckout(Path folder, List<String> paths) throws IOException {
        try (GitRepository repository = GitRepository.containing(folder).orElse(null)) {
            List<String> tracked = new ArrayList<>();
            for (String path : paths) {
                if (repository != null && SparseCheckout.clashesWith(repository, repository.prefix() + path)) {
                    tracked.add(path);
                }
            }
            return tracked;
        } catch (IOException e) {
            throw new IOException("Nothing was applied, because " + unreadable(folder, e) + ".", e);
        }
    }

    @Override
    public void checkBranch(Path folder, String branch) throws IOException {
        try (GitRepository repository = open(folder)) {
            requireRoom(repository, branch);
        }
    }

    @Override
    public Committed commit(Path folder, Proposal proposal) throws IOException {
        try (GitRepository repository = open(folder)) {
            requireRoom(repository, proposal.branch());
            return new PatchCommit(repository, proposal).make(folder.toRealPath());
        }
    }

    private static GitRepository open(Path folder) throws IOException {
        Optional<GitRepository> found;
        try {
            found = Files.isDirectory(folder) ? GitRepository.containing(folder) : Optional.empty();
        } catch (IOException e) {
            throw new IOException("No commit can be made, because " + unreadable(folder, e) + ".", e);
        }
        return found.orElseThrow(() -> refusal(
                Texts.quote(folder.toString()) + " is not a folder of a git repository",
                "Give the folder that was run, or use applyTo."));
    }

    private static String unreadable(Path folder, IOException failure) {
        return "the repository of " + Texts.quote(folder.toString()) + " cannot be read: " + failure.getMessage();
    }

    private static void requireRoom(GitRepository repository, String branch) throws IOException {
        if (repository.usesSha256()) {
            throw refusal("the repository names its objects by SHA-256", "Use applyTo, and commit with git.");
        }
        if (repository.head().isEmpty()
                && repository.jgit().getRefDatabase().getRefsByPrefix("refs/").isEmpty()) {
            throw refusal("the repository has no commit yet", "Commit the files first.");
        }
        Optional<String> problem = repository.branchProblem(branch);
        if (problem.isPresent()) {
            throw refusal("the branch " + Texts.quote(branch) + " " + problem.get(), "Choose another name.");
        }
    }
}
