package dev.rivumi.run;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rivumi.core.change.ChangesDoNotFitException;
import dev.rivumi.core.change.FileEdit;
import dev.rivumi.core.change.FolderUpdate;
import dev.rivumi.core.change.GitOperations;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Change;
import dev.rivumi.core.tree.Tree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a run changed, as values: the same changes as its patch. Immutable. */
public final class Changes {
    /** No changes. */
    public static final Changes NONE = new Changes(List.of(), null, false);

    /** Stands in where a result may have changes that it does not carry, so that applying them cannot do nothing. */
    static final Changes LEFT_OUT = new Changes(List.of(), null, true);

    private static final int COMMIT_DIGITS = 40;

    private final List<FileChange> files;
    private final @Nullable String commit;
    private final boolean leftOut;

    private Changes(List<FileChange> files, @Nullable String commit, boolean leftOut) {
        this.files = files;
        this.commit = commit;
        this.leftOut = leftOut;
    }

    /**
     * Returns the given changes.
     *
     * @throws IllegalArgumentException if two have the same path
     */
    public static Changes of(Collection<FileChange> files) {
        List<FileChange> sorted =
                files.stream().sorted(Comparator.comparing(FileChange::path)).toList();
        for (int i = 1; i < sorted.size(); i++) {
            if (sorted.get(i).path().equals(sorted.get(i - 1).path())) {
                throw new IllegalArgumentException(Texts.quote(sorted.get(i).path()) + " is changed twice.");
            }
        }
        return new Changes(sorted, null, false);
    }

    /** Returns the changes between two trees. It is for Rivumi's own modules. */
    public static Changes of(List<Change> changes, Tree repository) {
        Changes all = of(changes.stream()
                .map(change -> new FileChange(FileEdit.between(change.before(), change.after())))
                .toList());
        return repository
                .find("commit")
                .filter(entry -> entry.size() <= COMMIT_DIGITS + 1)
                .map(entry -> new String(entry.content().toBytes(), US_ASCII).strip())
                .filter(Changes::isCommit)
                .map(all::on)
                .orElse(all);
    }

    /** Returns the id of the commit that was run, if the request was made from one. */
    public Optional<String> baseCommit() {
        return Optional.ofNullable(commit);
    }

    Changes on(String baseCommit) {
        return new Changes(files, baseCommit, leftOut);
    }

    static boolean isCommit(String id) {
        return id.length() == COMMIT_DIGITS && id.chars().allMatch(HexFormat::isHexDigit);
    }

    /** Returns each file's change, sorted by path. */
    public List<FileChange> files() {
        return files;
    }

    /** Returns whether it holds no change. That is also so for a run from {@link Runs#list}, which leaves them out. */
    public boolean isEmpty() {
        return files.isEmpty();
    }

    /**
     * Makes all the changes in a folder, or none of them. It follows no link below the folder. If the process is
     * killed meanwhile, each file is whole, and the next call on that folder first undoes or finishes the rest.
     *
     * @throws ChangeConflictException if a file no longer has its original bytes, something is in a new file's way, or
     *     the file system would merge two names
     * @throws IOException if the file system fails, after undoing what had been done
     * @throws IllegalStateException if the result does not carry its changes, as one from {@link Runs#list} does not
     */
    public void applyTo(Path folder) throws IOException {
        try {
            FolderUpdate.apply(edits(), folder);
        } catch (ChangesDoNotFitException misfit) {
            throw new ChangeConflictException(misfit);
        }
    }

    /**
     * Commits just these changes on a new branch, on top of the {@linkplain #baseCommit() commit that was run}, or else
     * of {@code HEAD}. It leaves the work tree and index alone, and runs no hook, filter or signer. It needs
     * {@code rivumi-git}.
     *
     * @param repository the folder that was run, which may lie inside a work tree or be a bare repository
     * @throws IOException if the branch's name is taken or invalid, nothing changed, or a changed file had uncommitted
     *     edits, lies in a submodule or has a {@code filter} attribute; no branch is then made
     * @throws IllegalStateException if the result does not carry its changes, as one from {@link Runs#list} does not
     */
    public BranchCommit commitTo(Path repository, String branch, String message) throws IOException {
        GitOperations.Proposal proposal = new GitOperations.Proposal(edits(), commit, branch, message);
        GitOperations.Committed made = BranchCommit.git().commit(repository, proposal);
        return new BranchCommit(made.id(), branch, made.warnings());
    }

    private List<FileEdit> edits() {
        if (leftOut) {
            throw new IllegalStateException("This result does not carry its changes. If it is from a listing, get the"
                    + " whole run with Runs.find. If it was built by hand, set its changes, or give FakeRuns a"
                    + " patch that fits the request's files.");
        }
        return files.stream().map(FileChange::edit).toList();
    }

    boolean areLeftOut() {
        return leftOut;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Changes that && files.equals(that.files);
    }

    @Override
    public int hashCode() {
        return files.hashCode();
    }

    @Override
    public String toString() {
        return files.toString();
    }
}
