package dev.rivumi.git.pack;

import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Page;
import dev.rivumi.core.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jgit.lib.ObjectId;

/**
 * Files whose blobs share a pack: one large file, or the rest of a page. A pack is only ever reused whole and for the
 * very same files, so it can hold no stale blob.
 *
 * @param key is the same only for the same entries
 */
public record FileBatch(Digest key, List<Entry> entries) {
    /** An edit copies its neighbours into a new pack, so none of them may be larger than this. */
    static final long LARGE_BYTES = 1 << 20;

    /** A batch's pack, and the id of each entry's blob in turn. */
    public record Blobs(String lastPath, PackedBlobs packed, List<ObjectId> ids) {}

    /** Returns what tells this batch's earlier versions, since an edit leaves a page's end in place. */
    public String lastPath() {
        return entries.get(entries.size() - 1).path();
    }

    public static List<FileBatch> split(Tree files) {
        List<FileBatch> batches = new ArrayList<>();
        for (Page page : files.pages()) {
            List<Entry> small = new ArrayList<>(page.entries().size());
            for (Entry entry : page.entries()) {
                if (entry.size() > LARGE_BYTES) {
                    batches.add(new FileBatch(Tree.of(List.of(entry)).digest(), List.of(entry)));
                } else if (!entry.isFolder()) {
                    small.add(entry);
                }
            }
            if (!small.isEmpty()) {
                batches.add(new FileBatch(page.digest(), small));
            }
        }
        return batches;
    }
}
