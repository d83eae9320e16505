package dev.rivumi.git.diff;

import dev.rivumi.core.tree.Change;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.eol.LineEnds;
import dev.rivumi.run.Changes;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jgit.lib.FileMode;

/**
 * A run's changes, in both forms.
 *
 * @param text what {@code git diff --binary} would print in the caller's repository: with paths from its root, and
 *     with the line ends that it stores
 * @param changes the sandbox's own paths and bytes
 */
public record GitPatch(String text, Changes changes) {
    private static final long MAX_SHOWN_DELETION = 1 << 20;

    private record Pair(StoredFile before, StoredFile after) {}

    /**
     * Writes the patch, or returns nothing if its text would pass {@code maxBytes}.
     *
     * @param given the files that the run started from
     * @param repository its request's repository tree
     * @param changes of files and links, sorted by path
     */
    public static Optional<GitPatch> of(Tree given, Tree repository, List<Change> changes, int maxBytes)
            throws IOException {
        if (changes.isEmpty()) {
            return Optional.of(new GitPatch("", Changes.of(changes, repository)));
        }
        // Outside a repository git reads no attributes.
        LineEnds lineEnds = LineEnds.of(repository.isEmpty() ? Tree.EMPTY : given, repository);
        List<Pair> pairs = withMoves(pairs(changes, lineEnds));
        String hash = LineEnds.hashAlgorithm(repository);
        Optional<String> text = write(pairs, new GitDiff(maxBytes, MAX_SHOWN_DELETION, hash));
        if (text.isEmpty() && pairs.stream().anyMatch(pair -> !pair.after().exists())) {
            text = write(pairs, new GitDiff(maxBytes, 0, hash));
        }
        return text.map(written -> new GitPatch(written, Changes.of(changes, repository)));
    }

    private static Optional<String> write(List<Pair> pairs, GitDiff diff) throws IOException {
        try {
            for (Pair pair : pairs) {
                diff.add(pair.before(), pair.after());
            }
            return Optional.of(diff.text());
        } catch (PatchText.TooLongException e) {
            return Optional.empty();
        }
    }

    /** As in git, a file that becomes a link, or the reverse, is deleted and added. */
    private static List<Pair> pairs(List<Change> changes, LineEnds lineEnds) throws IOException {
        List<Pair> pairs = new ArrayList<>();
        for (Change change : changes) {
            Entry before = change.before();
            Entry after = change.after();
            if (before != null && after != null && before.isLink() == after.isLink()) {
                pairs.add(new Pair(StoredFile.of(before, lineEnds), StoredFile.of(after, lineEnds)));
                continue;
            }
            if (before != null) {
                StoredFile deleted = StoredFile.of(before, lineEnds);
                pairs.add(new Pair(deleted, deleted.missing()));
            }
            if (after != null) {
                StoredFile added = StoredFile.of(after, lineEnds);
                pairs.add(new Pair(added.missing(), added));
            }
        }
        return pairs;
    }

    /** Joins the deletion of a file and the addition of the same bytes into a rename, which carries no content. */
    private static List<Pair> withMoves(List<Pair> pairs) throws IOException {
        Set<String> seen = new HashSet<>();
        Set<String> retyped = new HashSet<>();
        pairs.stream()
                .map(pair -> pair.before().path())
                .filter(path -> !seen.add(path))
                .forEach(retyped::add);
        Map<Content, Deque<StoredFile>> deleted = new HashMap<>();
        for (Pair pair : pairs) {
            if (!pair.after().exists()
                    && canMove(pair.before(), retyped)
                    && !pair.before().mustShowCrlf()) {
                deleted.computeIfAbsent(pair.before().content(), unused -> new ArrayDeque<>())
                        .add(pair.before());
            }
        }
        Set<String> moved = new HashSet<>();
        List<Pair> joined = new ArrayList<>();
        for (Pair pair : pairs) {
            Deque<StoredFile> sources = deleted.get(pair.after().content());
            if (!pair.before().exists() && canMove(pair.after(), retyped) && sources != null && !sources.isEmpty()) {
                moved.add(sources.element().path());
                joined.add(new Pair(sources.remove(), pair.after()));
            } else {
                joined.add(pair);
            }
        }
        joined.removeIf(
                pair -> !pair.after().exists() && moved.contains(pair.before().path()));
        return joined;
    }

    private static boolean canMove(StoredFile blob, Set<String> retyped) {
        return !blob.mode().equals(FileMode.SYMLINK) && blob.content().size() > 0 && !retyped.contains(blob.path());
    }
}
