package dev.rivumi.git.commit;

import static dev.rivumi.git.commit.PatchCommit.refusal;

import dev.rivumi.core.change.Repositories;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.git.repository.GitRepository;
import dev.rivumi.request.RequestRefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Answers core's questions about a folder's repository, and commits to it. */
public final class GitRepositories implements Repositories {
    @Override
    public List<String> trackedOutsideCheckout(Path folder, List<String> paths) throws IOException {
        Optional<GitRepository> found;
        try {
            found = GitRepository.containing(folder);
        } catch (RequestRefusedException anotherUsers) {
            // To git, too, it is no repository.
            return List.of();
        }
        if (found.isEmpty()) {
            return List.of();
        }
        try (GitRepository repository = found.get()) {
            List<String> tracked = new ArrayList<>();
            for (String path : paths) {
                String full = repository.prefix() + path;
                if (SparseCheckout.leavesOut(repository, full) || SparseCheckout.leavesOutBelow(repository, full)) {
                    tracked.add(path);
                }
            }
            return tracked;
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
        try {
            return (Files.isDirectory(folder) ? GitRepository.containing(folder) : Optional.<GitRepository>empty())
                    .orElseThrow(() -> refusal(
                            Texts.quote(folder.toString()) + " is not a folder of a git repository",
                            "Give the folder that was run, or use applyTo."));
        } catch (RequestRefusedException e) {
            throw new IOException(e.getMessage(), e);
        }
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
