package dev.rivumi.runtime.patch;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Change;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.runtime.trees.ListedFiles;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the files that were moved to a place which the patch drops. Such a patch would only delete them, so the run
 * fails and the deletion is taken out. A sandbox cannot be asked what was renamed, so files are matched as git matches
 * them: by what they hold, and by name.
 */
final class LostMoves {
    private static final long MAX_BYTES_READ = 1L << 30;
    private static final long MAX_LINES_COMPARED = 100_000_000;
    private static final int MAX_FINGERPRINTS_KEPT = 2_000;
    /** One edit can change every line of a file this short. */
    private static final int FEW_LINES = 3;

    private final Sandbox sandbox;
    private final Tree given;
    private final PatchablePaths scope;
    private final Violations violations;
    private final Map<Content, LineHashes> fingerprints = new HashMap<>();
    private long linesLeft = MAX_LINES_COMPARED;

    LostMoves(Sandbox sandbox, Tree given, PatchablePaths scope, Violations violations) {
        this.sandbox = sandbox;
        this.given = given;
        this.scope = scope;
        this.violations = violations;
    }

    void remove(List<Change> edits, DroppedFiles dropped) {
        List<Entry> written =
                edits.stream().map(Change::after).filter(Objects::nonNull).toList();
        Set<Entry> gone = deletedForGood(edits, written);
        if (gone.isEmpty()) {
            return;
        }
        Map<String, List<Entry>> byName = gone.stream().collect(Collectors.groupingBy(LostMoves::name));
        List<FileInfo> found = dropped.search(folder -> !BuildCopies.isToolsOwn(folder + "/"));
        BuildCopies copies = new BuildCopies(given.with(edits), found);
        List<String> moved = new ArrayList<>();

        ListedFiles.read(sandbox, Sandbox.WORKSPACE, candidates(found, copies, byName.keySet()), (copy, in) -> {
            LineHashes content = LineHashes.of(in);
            Set<Entry> suspects = new LinkedHashSet<>(byName.getOrDefault(Entry.nameOf(copy.path()), List.of()));
            if (linesLeft > 0) {
                suspects.addAll(gone);
            }
            for (Entry original : suspects) {
                if (gone.contains(original)
                        && resembles(original, copy.path(), content)
                        && !copies.cameWithNeighbours(original.path(), copy.path())) {
                    gone.remove(original);
                    if (!livesOnInPatch(original, written, content)) {
                        refuse(original, copy.path(), dropped);
                        moved.add(original.path());
                    }
                    break;
                }
            }
        });
        Set<String> restored = Set.copyOf(moved);
        edits.removeIf(edit -> restored.contains(edit.path()));
    }

    /** Returns the removed files whose bytes the patch does not put somewhere else. */
    private static Set<Entry> deletedForGood(List<Change> edits, List<Entry> written) {
        Map<Content, Integer> copies = new HashMap<>();
        written.forEach(file -> copies.merge(file.content(), 1, Integer::sum));
        return edits.stream()
                .filter(LostMoves::removesContent)
                .map(edit -> Objects.requireNonNull(edit.before()))
                .filter(file -> file.size() > 0 && copies.merge(file.content(), -1, Integer::sum) < 0)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** A link in a file's place keeps no more of it than a deletion does. */
    private static boolean removesContent(Change edit) {
        Entry before = edit.before();
        Entry after = edit.after();
        return before != null && (after == null || (before.isFile() && after.isLink()));
    }

    /** Returns the files to read: those named like a deleted one first, and then the smallest. */
    private static List<FileInfo> candidates(List<FileInfo> found, BuildCopies copies, Set<String> deletedNames) {
        List<FileInfo> candidates = new ArrayList<>();
        long bytesLeft = MAX_BYTES_READ;
        for (FileInfo file : found.stream()
                .filter(each -> each.size() > 0 && !copies.isInstalled(each.path()))
                .sorted(Comparator.comparing((FileInfo each) -> !deletedNames.contains(Entry.nameOf(each.path())))
                        .thenComparingLong(FileInfo::size))
                .toList()) {
            if (file.size() <= bytesLeft) {
                bytesLeft -= file.size();
                candidates.add(file);
            }
        }
        return candidates;
    }

    private boolean resembles(Entry original, String copy, LineHashes content) throws IOException {
        LineHashes before = fingerprint(original);
        if (before.livesOnIn(content)) {
            return true;
        }
        return name(original).equals(Entry.nameOf(copy))
                && !scope.isJunk(copy, false)
                && (before.size() <= FEW_LINES
                        || 5 * before.sharedWith(content) >= before.size()
                        || !original.isText());
    }

    /** A file that was moved and edited within the patch loses nothing, though a backup of it is dropped. */
    private boolean livesOnInPatch(Entry original, List<Entry> written, LineHashes droppedCopy) throws IOException {
        LineHashes before = fingerprint(original);
        for (Entry file : written) {
            if (linesLeft > 0 && file.isFile() && given.find(file.path()).isEmpty()) {
                LineHashes kept = fingerprint(file);
                boolean closer = before.sharedWith(kept) >= before.sharedWith(droppedCopy);
                if (before.livesOnIn(kept) && (closer || name(file).equals(name(original)))) {
                    return true;
                }
            }
        }
        return false;
    }

    private LineHashes fingerprint(Entry file) throws IOException {
        PatchCollector.stopIfInterrupted();
        LineHashes known = fingerprints.get(file.content());
        if (known == null) {
            try (InputStream in = file.content().open()) {
                known = LineHashes.of(in);
            }
            linesLeft -= Math.min(file.size(), LineHashes.MAX_BYTES);
            if (fingerprints.size() < MAX_FINGERPRINTS_KEPT) {
                fingerprints.put(file.content(), known);
            }
        }
        linesLeft -= 1 + known.size();
        return known;
    }

    private void refuse(Entry original, String copy, DroppedFiles dropped) {
        String otherwise = scope.isIgnored(copy, false) ? "ignored" : "not allowed";
        violations.add(
                original.path(),
                "was moved to " + Texts.quote(copy) + ", which a patch cannot hold because it is "
                        + (dropped.isOfTools(copy) ? "the set-up's output" : otherwise)
                        + ". To keep it there, put its exact path in allowedPaths.");
    }

    private static String name(Entry file) {
        return Entry.nameOf(file.path());
    }
}
