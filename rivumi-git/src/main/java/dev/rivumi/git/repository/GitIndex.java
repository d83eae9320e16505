package dev.rivumi.git.repository;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;

/** The paths that git tracks in one work tree, from its root. Immutable. */
public final class GitIndex {
    public static final GitIndex EMPTY = new GitIndex(List.of());

    private static final Comparator<Tracked> BY_PATH = Comparator.comparing(Tracked::path);

    /**
     * One tracked path.
     *
     * @param path ends in {@code /} for a whole folder outside a sparse checkout, which a sparse index lists as one
     * @param mode as in {@link FileMode#getBits()}
     * @param id its blob, a submodule's commit or such a folder's tree; only the first 20 bytes under SHA-256
     * @param skipWorkTree whether git expects no file there, as outside a sparse checkout
     * @param assumeUnchanged whether git was told not to look at the file
     */
    public record Tracked(String path, int mode, ObjectId id, boolean skipWorkTree, boolean assumeUnchanged) {
        public boolean isSubmodule() {
            return FileMode.GITLINK.equals(mode);
        }
    }

    private final List<Tracked> entries;

    /** Of the sides of a conflict, the first is kept. */
    GitIndex(List<Tracked> unsorted) {
        List<Tracked> sorted = new ArrayList<>(unsorted);
        sorted.sort(BY_PATH);
        List<Tracked> distinct = new ArrayList<>(sorted.size());
        for (Tracked entry : sorted) {
            if (distinct.isEmpty() || !distinct.get(distinct.size() - 1).path().equals(entry.path())) {
                distinct.add(entry);
            }
        }
        entries = Collections.unmodifiableList(distinct);
    }

    /** Returns them sorted by path. */
    public List<Tracked> entries() {
        return entries;
    }

    public Optional<Tracked> find(String path) {
        return firstFrom(path).filter(entry -> entry.path().equals(path));
    }

    /** Returns whether anything at any depth below a folder is tracked. */
    public boolean tracksBelow(String folder) {
        String prefix = folder + "/";
        return firstFrom(prefix)
                .filter(entry -> entry.path().startsWith(prefix))
                .isPresent();
    }

    private Optional<Tracked> firstFrom(String path) {
        int at = Collections.binarySearch(entries, new Tracked(path, 0, ObjectId.zeroId(), false, false), BY_PATH);
        int first = at < 0 ? -at - 1 : at;
        return first < entries.size() ? Optional.of(entries.get(first)) : Optional.empty();
    }
}
