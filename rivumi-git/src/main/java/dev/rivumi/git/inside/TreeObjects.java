package dev.rivumi.git.inside;

import dev.rivumi.git.pack.GitObject;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;

/** Nests a list of files into git's trees, as {@code git write-tree} does. */
final class TreeObjects {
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
        ByteArrayOutputStream entries = new ByteArrayOutputStream();
        for (int first = 0, end; first < files.size(); first = end) {
            TrackedFile file = files.get(first);
            byte[] path = file.path;
            int nameEnd = endOfName(path, nameAt);
            end = first + 1;
            if (nameEnd == path.length) {
                append(file.mode, Arrays.copyOfRange(path, nameAt, nameEnd), file.id, entries);
            } else {
                while (end < files.size() && startsWith(files.get(end).path, path, nameEnd + 1)) {
                    end++;
                }
                ObjectId folder = write(files.subList(first, end), nameEnd + 1, trees);
                append(FileMode.TREE, Arrays.copyOfRange(path, nameAt, nameEnd), folder, entries);
            }
        }
        GitObject tree = new GitObject(Constants.OBJ_TREE, entries.toByteArray());
        trees.accept(tree);
        return tree.id();
    }

    /** JGit's formatter sets aside a megabyte for each tree that outgrows its buffer. */
    private static void append(FileMode mode, byte[] name, ObjectId id, ByteArrayOutputStream tree) {
        byte[] entry = new byte[mode.copyToLength() + 1 + name.length + 1 + Constants.OBJECT_ID_LENGTH];
        mode.copyTo(entry, 0);
        entry[mode.copyToLength()] = ' ';
        System.arraycopy(name, 0, entry, mode.copyToLength() + 1, name.length);
        id.copyRawTo(entry, entry.length - Constants.OBJECT_ID_LENGTH);
        tree.writeBytes(entry);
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
