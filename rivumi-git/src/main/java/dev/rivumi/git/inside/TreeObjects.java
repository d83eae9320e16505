package dev.rivumi.git.inside;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.TreeFormatter;

/** Nests a list of files into git's trees, as {@code git write-tree} does. */
final class TreeObjects {
    private static final int USUAL_TREE_BYTES = 512;

    private TreeObjects() {}

    /**
     * Returns the root's id.
     *
     * @param files in git's order
     * @param trees is given every tree
     */
    static ObjectId write(List<TrackedFile> files, Consumer<GitObject> trees) {
        return write(files, 0, trees);
    }

    private static ObjectId write(List<TrackedFile> files, int nameAt, Consumer<GitObject> trees) {
        TreeFormatter formatter = new TreeFormatter(USUAL_TREE_BYTES);
        for (int first = 0, end; first < files.size(); first = end) {
            TrackedFile file = files.get(first);
            byte[] path = file.path();
            int nameEnd = endOfName(path, nameAt);
            end = first + 1;
            if (nameEnd == path.length) {
                formatter.append(path, nameAt, nameEnd - nameAt, file.mode(), file.id());
            } else {
                while (end < files.size() && startsWith(files.get(end).path(), path, nameEnd + 1)) {
                    end++;
                }
                ObjectId folder = write(files.subList(first, end), nameEnd + 1, trees);
                formatter.append(path, nameAt, nameEnd - nameAt, FileMode.TREE, folder);
            }
        }
        GitObject tree = new GitObject(Constants.OBJ_TREE, formatter.toByteArray());
        trees.accept(tree);
        return tree.id();
    }

    private static int endOfName(byte[] path, int from) {
        int end = from;
        while (end < path.length && path[end] != '/') {
            end++;
        }
        return end;
    }

    private static boolean startsWith(byte[] path, byte[] other, int length) {
        return path.length >= length && Arrays.equals(path, 0, length, other, 0, length);
    }
}
