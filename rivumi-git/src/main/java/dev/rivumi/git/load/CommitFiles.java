package dev.rivumi.git.load;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.load.ReadCache.CachedFile;
import dev.rivumi.git.repository.GitRepository;
import dev.rivumi.request.RequestPolicy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.treewalk.TreeWalk;

/** Loads the files that a commit has in the folder that the repository was opened at, as git stores them. */
final class CommitFiles {
    private record Blob(String path, ObjectId id, FileMode mode, long size) implements PolicyTally.Candidate {}

    private record CacheKey(Path repository, String prefix) {}

    private final ObjectReader objects;
    private final CacheKey key;
    private final Map<String, CachedFile> cached;
    private final List<String> submodules = new ArrayList<>();

    private CommitFiles(ObjectReader objects, CacheKey key) {
        this.objects = objects;
        this.key = key;
        this.cached = ReadCache.SHARED.recall(key);
    }

    static LoadedFiles read(GitRepository repository, ObjectId commit, CallerRules callerRules, RequestPolicy policy)
            throws IOException {
        try (ObjectReader objects = repository.jgit().newObjectReader()) {
            CommitFiles files = new CommitFiles(objects, new CacheKey(repository.commonFolder(), repository.prefix()));
            Tree tree = files.contentsOf(files.list(files.rootOf(commit), callerRules, policy));
            return new LoadedFiles(tree, List.of())
                    .leftOut(
                            "The files of submodules",
                            files.submodules,
                            "A commit does not hold them; to send them, check them out and load the folder.");
        }
    }

    private ObjectId rootOf(ObjectId commit) throws IOException {
        try (RevWalk commits = new RevWalk(objects)) {
            ObjectId root = commits.parseCommit(commit).getTree();
            if (key.prefix().isEmpty()) {
                return root;
            }
            try (TreeWalk folder = TreeWalk.forPath(objects, key.prefix(), root)) {
                if (folder == null || !folder.isSubtree()) {
                    throw LoadRefusals.of("The commit " + commit.name() + " has no folder " + Texts.quote(key.prefix())
                            + ". Give another commit, or the repository's root.");
                }
                return folder.getObjectId(0);
            }
        }
    }

    private List<Blob> list(ObjectId root, CallerRules callerRules, RequestPolicy policy) throws IOException {
        PolicyTally<Blob> tally = new PolicyTally<>(policy);
        try (TreeWalk walk = new TreeWalk(objects)) {
            walk.addTree(root);
            while (walk.next()) {
                String path = walk.getPathString();
                boolean isSubmodule = FileMode.GITLINK.equals(walk.getRawMode(0));
                tally.visit(Entry.parentOf(path));
                if (callerRules.leaveOut(path, walk.isSubtree() || isSubmodule)
                        || !tally.acceptsName(path, Texts.isText(walk.getRawPath()))) {
                    continue;
                }
                if (walk.isSubtree()) {
                    walk.enterSubtree();
                } else if (isSubmodule) {
                    submodules.add(path);
                } else {
                    tally.add(Entry.parentOf(path), List.of(blob(path, walk.getObjectId(0), walk.getFileMode(0))));
                }
            }
        }
        return tally.admitted();
    }

    private Blob blob(String path, ObjectId id, FileMode mode) throws IOException {
        Optional<CachedFile> known = recall(path, id);
        long size = known.isPresent() ? known.get().entry().size() : objects.getObjectSize(id, Constants.OBJ_BLOB);
        return new Blob(path, id, mode, size);
    }

    private Tree contentsOf(List<Blob> blobs) throws IOException {
        List<Entry> entries = new ArrayList<>();
        long bytesRead = 0;
        try (Spool spool = new Spool()) {
            for (Blob blob : blobs) {
                CachedFile known = recall(blob.path(), blob.id()).orElse(null);
                if (known == null) {
                    Entry entry = Entry.file(
                            blob.path(), false, spool.write(objects.open(blob.id(), Constants.OBJ_BLOB)::copyTo));
                    known = new CachedFile(blob.id(), entry, false);
                    cached.put(blob.path(), known);
                    bytesRead += entry.size();
                }
                entries.add(GitEntries.withMode(known.entry(), blob.mode()));
            }
        }
        ReadCache.SHARED.remember(key, cached, blobs, bytesRead);
        return Tree.of(entries);
    }

    private Optional<CachedFile> recall(String path, ObjectId id) {
        return Optional.ofNullable(cached.get(path))
                .filter(known -> known.version().equals(id));
    }
}
