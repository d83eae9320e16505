package dev.rivumi.git.inside;

import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.tree.Tree;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.treewalk.CanonicalTreeParser;

/** Every file of some commits, under each of its names. JGit's walk of objects would give only one name for each. */
final class CommittedFiles {
    /** A blob or a tree at a path. */
    record Version(String path, ObjectId id) {}

    private final ObjectReader reader;
    private final Tree files;
    private final String prefix;
    private final ObjectId head;
    private final Set<Version> folders = new HashSet<>();
    private final Set<ObjectId> blobs = new HashSet<>();
    private final Map<Version, ObjectId> absent = new LinkedHashMap<>();
    private final Map<String, ObjectId> submodules = new TreeMap<>();

    /**
     * @param commits the head first
     * @param files the request's, which lie at {@code prefix} in the repository
     */
    CommittedFiles(ObjectReader reader, Set<RevCommit> commits, Tree files, String prefix) throws IOException {
        this.reader = reader;
        this.files = files;
        this.prefix = prefix;
        this.head = commits.iterator().next();
        for (RevCommit commit : commits) {
            read(new Version("", commit.getTree()), commit, 0);
        }
    }

    /** Returns the files whose path the request lacks, each with a commit that holds it. */
    Map<Version, ObjectId> absent() {
        return absent;
    }

    /** Returns the commit that the head records for each submodule. */
    Map<String, ObjectId> submodules() {
        return submodules;
    }

    /** Returns whether the files, unpacked, hold more than so many bytes. It reads only their headers. */
    boolean exceed(long bytes) throws IOException {
        long total = 0;
        for (ObjectId blob : blobs) {
            total += reader.getObjectSize(blob, Constants.OBJ_BLOB);
            if (total > bytes) {
                return true;
            }
        }
        return false;
    }

    private void read(Version folder, ObjectId commit, int depth) throws IOException {
        if (!folders.add(folder)) {
            return;
        }
        if (depth > PathRules.MAX_DEPTH) {
            throw HistoryRefusals.tooDeep(folder.path());
        }
        for (CanonicalTreeParser entry = new CanonicalTreeParser(null, reader, folder.id());
                !entry.eof();
                entry.next(1)) {
            String path = folder.path() + entry.getEntryPathString();
            ObjectId id = entry.getEntryObjectId();
            if (FileMode.TREE.equals(entry.getEntryRawMode())) {
                read(new Version(path + "/", id), commit, depth + 1);
            } else if (!FileMode.GITLINK.equals(entry.getEntryRawMode())) {
                blobs.add(id);
                if (!path.startsWith(prefix)
                        || files.find(path.substring(prefix.length())).isEmpty()) {
                    absent.putIfAbsent(new Version(path, id), commit);
                }
            } else if (commit.equals(head) && OriginFiles.isPath(path)) {
                submodules.put(path, id);
            }
            HistoryRefusals.requireFewObjects(
                    folders.size() + Math.max(blobs.size(), absent.size()) + submodules.size());
        }
    }
}
