package dev.rivumi.git.load;

import dev.rivumi.core.tree.Change;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.diff.StoredFile;
import dev.rivumi.git.eol.LineEndCapture;
import dev.rivumi.git.eol.LineEnds;
import dev.rivumi.git.repository.GitIndex.Tracked;
import dev.rivumi.git.repository.GitRepository;
import dev.rivumi.request.RequestPolicy;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectLoader;

/**
 * Takes back the edits that {@code git add --all} passes over, those of files marked assume-unchanged or
 * skip-worktree. That is how people keep a password of their own in a tracked file.
 */
record PrivateEdits(GitRepository repository, RequestPolicy policy) {
    LoadedFiles removeFrom(LoadedFiles selection) throws IOException {
        Tree files = selection.files();
        List<Tracked> marked = marked(files);
        if (marked.isEmpty()) {
            return selection;
        }
        LineEnds lineEnds = LineEnds.of(files, LineEndCapture.ofFolder(repository, Tree.EMPTY));
        MessageDigest hash = repository.usesSha256() ? Digest.sha256() : Constants.newMessageDigest();
        List<Change> undone = new ArrayList<>();
        try (Spool spool = new Spool()) {
            for (Tracked tracked : marked) {
                Entry file = find(files, tracked).orElseThrow();
                if (!StoredFile.isSame(file, tracked.id(), lineEnds, hash)) {
                    undone.add(new Change(
                            file, original(file, tracked, lineEnds, spool).orElse(null)));
                }
            }
        }
        return new LoadedFiles(files.with(undone), selection.warnings())
                .leftOut(
                        "Edits of files that are marked assume-unchanged or skip-worktree",
                        undone.stream().map(Change::path).toList(),
                        "To send one, clear the mark with git update-index.");
    }

    /** In a sparse checkout, git itself clears skip-worktree from a file that is there. */
    private List<Tracked> marked(Tree files) throws IOException {
        boolean sparse = repository.config().getBoolean("core", "sparseCheckout", false);
        return repository.index().entries().stream()
                .filter(tracked -> tracked.assumeUnchanged() || (tracked.skipWorkTree() && !sparse))
                .filter(tracked -> find(files, tracked).isPresent())
                .toList();
    }

    private Optional<Entry> find(Tree files, Tracked tracked) {
        String prefix = repository.prefix();
        return tracked.path().startsWith(prefix)
                ? files.find(tracked.path().substring(prefix.length())).filter(Entry::isFile)
                : Optional.empty();
    }

    /** Returns nothing where git's version cannot be had, so that the whole file is left out. */
    private Optional<Entry> original(Entry file, Tracked tracked, LineEnds lineEnds, Spool spool) throws IOException {
        if (repository.usesSha256()) {
            return Optional.empty();
        }
        try {
            ObjectLoader blob = repository.jgit().open(tracked.id(), Constants.OBJ_BLOB);
            if (blob.getSize() > policy.maxFileBytes()) {
                return Optional.empty();
            }
            Content content = lineEnds.conversion(file.path()).toCheckout(spool.write(blob::copyTo));
            return Optional.of(Entry.file(file.path(), file.executable(), content));
        } catch (MissingObjectException inAPartialClone) {
            return Optional.empty();
        }
    }
}
