package dev.rivumi.git.inside;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.git.pack.GitObject;
import java.util.Arrays;
import java.util.Comparator;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;

/** One line of git's index. */
final class TrackedFile {
    /** By bytes, where a {@code Tree} sorts by UTF-16. It is also the order in which git's trees nest. */
    static final Comparator<TrackedFile> GIT_ORDER = (a, b) -> Arrays.compareUnsigned(a.path, b.path);

    static final GitObject EMPTY_BLOB = new GitObject(Constants.OBJ_BLOB, new byte[0]);

    private static final int INTENT_TO_ADD = 1 << 13;
    private static final int SKIP_WORK_TREE = 1 << 14;

    final byte[] path;
    final FileMode mode;
    final ObjectId id;
    final int extendedFlags;

    private TrackedFile(String path, FileMode mode, ObjectId id, int extendedFlags) {
        this.path = path.getBytes(UTF_8);
        this.mode = mode;
        this.id = id;
        this.extendedFlags = extendedFlags;
    }

    static TrackedFile of(Entry entry, ObjectId blob) {
        FileMode ofFile = entry.executable() ? FileMode.EXECUTABLE_FILE : FileMode.REGULAR_FILE;
        return new TrackedFile(entry.path(), entry.isLink() ? FileMode.SYMLINK : ofFile, blob, 0);
    }

    static TrackedFile intendedToAdd(String path) {
        return new TrackedFile(path, FileMode.REGULAR_FILE, EMPTY_BLOB.id(), INTENT_TO_ADD);
    }

    /** Git is told not to look for its folder, which a submodule without files lacks. */
    static TrackedFile submodule(String path, ObjectId commit) {
        return new TrackedFile(path, FileMode.GITLINK, commit, SKIP_WORK_TREE);
    }

    String pathText() {
        return new String(path, UTF_8);
    }
}
