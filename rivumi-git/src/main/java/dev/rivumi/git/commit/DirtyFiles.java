package dev.rivumi.git.commit;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.rivumi.core.change.FileEdit;
import dev.rivumi.core.internal.HostPaths;
import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.diff.StoredFile;
import dev.rivumi.git.eol.LineEndCapture;
import dev.rivumi.git.eol.LineEndConversion;
import dev.rivumi.git.eol.LineEnds;
import dev.rivumi.git.repository.GitRepository;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RequestValidator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.PathFilter;

/** Finds the files of a folder that differ from its commit, since the checks saw them and a new commit will not. */
final class DirtyFiles {
    private final GitRepository repository;
    private final RevCommit head;
    private final MessageDigest sha1 = Constants.newMessageDigest();

    DirtyFiles(GitRepository repository, RevCommit head) {
        this.repository = repository;
        this.head = head;
    }

    List<String> warnings(Path folder, List<FileEdit> patched) throws IOException {
        Tree files;
        try {
            files = RequestValidator.of(RequestPolicy.defaults())
                    .request("status")
                    .directory(folder)
                    .build()
                    .tree();
        } catch (RequestRefusedException e) {
            return List.of("It is not known whether other files have uncommitted edits. " + e.getMessage());
        }
        Set<String> dirty = find(folder, files);
        patched.forEach(edit -> dirty.remove(edit.path()));
        return dirty.isEmpty()
                ? List.of()
                : List.of(
                        "The folder has other uncommitted edits, which the commit lacks, so the checks may not pass on"
                                + " it: " + Texts.quoteSome(List.copyOf(dirty)) + ".");
    }

    private Set<String> find(Path folder, Tree files) throws IOException {
        LineEnds lineEnds = LineEnds.of(files, LineEndCapture.ofFolder(repository, Tree.EMPTY));
        Set<String> dirty = new TreeSet<>();
        files.entries().forEach(file -> dirty.add(file.path()));
        try (TreeWalk walk = new TreeWalk(repository.jgit())) {
            walk.addTree(head.getTree());
            walk.setRecursive(true);
            if (!repository.prefix().isEmpty()) {
                walk.setFilter(PathFilter.create(repository.prefix()));
            }
            while (walk.next()) {
                if (!walk.getPathString().startsWith(repository.prefix())) {
                    continue;
                }
                String path = walk.getPathString().substring(repository.prefix().length());
                Optional<Entry> file = files.find(path);
                if (FileMode.GITLINK.equals(walk.getRawMode(0))) {
                    files.below(path).forEach(inSubmodule -> dirty.remove(inSubmodule.path()));
                } else if (file.isPresent() && isCommitted(file.get(), walk, lineEnds)) {
                    dirty.remove(path);
                } else if (file.isEmpty() && wasDeleted(folder, path)) {
                    dirty.add(path);
                }
            }
        }
        return dirty;
    }

    private boolean isCommitted(Entry file, TreeWalk committed, LineEnds lineEnds) throws IOException {
        boolean sameMode = StoredFile.of(file, LineEndConversion.NONE).mode().equals(committed.getRawMode(0));
        return (sameMode || !repository.config().getBoolean("core", "fileMode", true))
                && StoredFile.isSame(file, committed.getObjectId(0), lineEnds, sha1);
    }

    private boolean wasDeleted(Path folder, String path) throws IOException {
        return PathRules.problem(path).isEmpty()
                && !Files.exists(HostPaths.resolve(folder, path), NOFOLLOW_LINKS)
                && !SparseCheckout.leavesOut(repository, repository.prefix() + path);
    }
}
