package dev.rivumi.git.commit;

import dev.rivumi.core.change.FileEdit;
import dev.rivumi.core.change.FileVersion;
import dev.rivumi.core.change.GitOperations.Committed;
import dev.rivumi.core.change.GitOperations.Proposal;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.git.diff.StoredFile;
import dev.rivumi.git.repository.GitRepository;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;

/** Makes one commit of a run's changes, and a branch for it. */
record PatchCommit(GitRepository repository, Proposal proposal) {
    private static final String UNCOMMITTED = "Commit or stash those edits and run again, or use applyTo.";

    static IOException refusal(String cause, String remedy) {
        return new IOException("No commit can be made, because " + cause + ". " + remedy);
    }

    Committed make(Path folder) throws IOException {
        if (proposal.edits().isEmpty()) {
            throw refusal("the run changed nothing", "Check changes().isEmpty() first.");
        }
        if (proposal.message().isBlank() || proposal.message().indexOf(0) >= 0) {
            throw refusal("the message is empty or holds a NUL", "Give a line that says what changed.");
        }
        Optional<Path> checkout =
                repository.workTree().filter(top -> proposal.base() == null).map(top -> folder);
        try (RevWalk commits = new RevWalk(repository.jgit());
                Spool spool = new Spool()) {
            RevCommit parent = parent(commits);
            ParentCommit base =
                    new ParentCommit(repository, commits.getObjectReader(), spool, parent, checkout, proposal.edits());
            TreeEditor tree = TreeEditor.of(commits.getObjectReader(), parent.getTree());
            requirePlainFiles(base);
            removeOriginals(base, tree);
            ObjectId treeId = addNewFiles(base, tree);
            if (treeId.equals(parent.getTree())) {
                throw refusal("the run changed only line ends that git does not store", "Use applyTo.");
            }
            List<String> warnings = checkout.isPresent()
                    ? new DirtyFiles(repository, parent).warnings(folder, proposal.edits())
                    : List.of();
            ObjectId id = storeCommit(treeId, parent);
            repository.createBranch(proposal.branch(), id);
            return new Committed(id.name(), warnings);
        }
    }

    private RevCommit parent(RevWalk commits) throws IOException {
        String base = proposal.base();
        ObjectId id = base != null
                ? ObjectId.fromString(base)
                : repository.head().orElseThrow(() -> refusal("HEAD names no commit", "Commit the files first."));
        try {
            return commits.parseCommit(id);
        } catch (MissingObjectException e) {
            throw refusal("this repository lacks the commit " + id.name() + ", which was run", "Fetch it first.");
        }
    }

    private void requirePlainFiles(ParentCommit base) throws IOException {
        for (FileEdit edit : proposal.edits()) {
            String path = Texts.quote(edit.path());
            if (base.isInSubmodule(edit.path())) {
                throw refusal(path + " lies in a submodule", "Use applyTo, and commit in the submodule.");
            }
            Optional<String> filter = base.filter(edit.path());
            if (filter.isPresent()) {
                throw refusal(
                        path + " has the attribute " + Texts.quote(filter.get()) + ", and Rivumi runs no filter",
                        "Use applyTo, and commit with git.");
            }
        }
    }

    /** Leaves the tree with room for each new file, or refuses. */
    private void removeOriginals(ParentCommit base, TreeEditor tree) throws IOException {
        List<String> uncommitted = new ArrayList<>();
        for (FileEdit edit : proposal.edits()) {
            FileVersion original = edit.original();
            if (original != null && base.holds(edit.path(), original)) {
                tree.remove(repository.prefix() + edit.path());
            } else if (original != null) {
                uncommitted.add(edit.path());
            }
        }
        for (FileEdit edit : proposal.edits()) {
            if (edit.original() == null
                    && tree.obstacle(repository.prefix() + edit.path()).isPresent()) {
                uncommitted.add(edit.path());
            }
        }
        if (!uncommitted.isEmpty()) {
            throw refusal(
                    "what the run started from is not what is committed at " + Texts.quoteSome(uncommitted)
                            + ": there were uncommitted edits, untracked files or files that the run was not given",
                    UNCOMMITTED);
        }
    }

    private ObjectId addNewFiles(ParentCommit base, TreeEditor tree) throws IOException {
        for (FileEdit edit : proposal.edits()) {
            Entry after = edit.after();
            if (after == null) {
                continue;
            }
            String path = repository.prefix() + edit.path();
            if (tree.obstacle(path).isPresent()) {
                throw refusal("another changed file stands in the way of " + Texts.quote(edit.path()), "Run again.");
            }
            StoredFile blob = StoredFile.of(after, base.conversion(edit.path()));
            // Where the file system keeps no executable bit, only the commit knows it.
            boolean sameMode = edit.original() != null && edit.original().mode() == after.mode();
            FileMode mode = sameMode ? base.find(edit.path()).orElseThrow().mode() : blob.mode();
            try (InputStream in = blob.content().open()) {
                tree.put(
                        path,
                        new TreeEditor.Item(
                                mode,
                                repository.store(
                                        Constants.OBJ_BLOB, blob.content().size(), in)));
            }
        }
        return tree.store(repository);
    }

    private ObjectId storeCommit(ObjectId tree, ObjectId parent) throws IOException {
        CommitBuilder commit = new CommitBuilder();
        commit.setTreeId(tree);
        commit.setParentId(parent);
        commit.setAuthor(CommitIdentity.of(repository, "author"));
        commit.setCommitter(CommitIdentity.of(repository, "committer"));
        commit.setMessage(proposal.message().strip() + "\n");
        byte[] bytes = commit.build();
        return repository.store(Constants.OBJ_COMMIT, bytes.length, new ByteArrayInputStream(bytes));
    }
}
