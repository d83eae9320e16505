package dev.rivumi.git.inside;

import dev.rivumi.git.pack.Pack;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jgit.lib.ObjectId;

/**
 * Real commits of the caller's repository.
 *
 * @param oldest where the first parents of the head end, among these commits
 * @param shallow the commits whose parents were left behind
 * @param tags by their short names
 * @param submodules the commit that the head records for each path
 */
record SentHistory(
        Pack pack,
        Head head,
        ObjectId oldest,
        Optional<ObjectId> base,
        List<ObjectId> shallow,
        Map<String, ObjectId> tags,
        Map<String, ObjectId> submodules) {

    /** The commit that was run, or that the folder has checked out. */
    record Head(ObjectId id, ObjectId tree, long seconds) {}
}
