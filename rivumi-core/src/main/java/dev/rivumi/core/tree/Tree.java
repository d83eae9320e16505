package dev.rivumi.core.tree;

import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Files, links and folders by path: a request's files, a set-up's output or a snapshot. Immutable. It holds no bytes,
 * only the {@link Content} that streams them.
 */
public final class Tree {
    public static final Tree EMPTY = new Tree(List.of());

    private static final String TWICE = "A tree cannot hold one path twice.";

    private final List<Entry> entries;
    private volatile @Nullable List<Page> pages;

    private Tree(List<Entry> entries) {
        this.entries = entries;
    }

    /** Returns a tree of entries, no two of which may have the same path. */
    public static Tree of(Collection<Entry> entries) {
        List<Entry> sorted = new ArrayList<>(entries);
        sorted.sort(Comparator.comparing(Entry::path));
        for (int i = 1; i < sorted.size(); i++) {
            if (sorted.get(i).path().equals(sorted.get(i - 1).path())) {
                throw new IllegalArgumentException(TWICE);
            }
        }
        return new Tree(List.copyOf(sorted));
    }

    /** Returns its entries, sorted by path. */
    public List<Entry> entries() {
        return entries;
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    /** Returns the bytes in all its files together. */
    public long totalBytes() {
        return entries.stream().mapToLong(Entry::size).sum();
    }

    public Optional<Entry> find(String path) {
        int at = firstFrom(path);
        return isAt(at, path) ? Optional.of(entries.get(at)) : Optional.empty();
    }

    /** Returns the entries at any depth below a folder; {@code ""} is the root. */
    public List<Entry> below(String folder) {
        // '0' is the character after '/'.
        return folder.isEmpty() ? entries : entries.subList(firstFrom(folder + "/"), firstFrom(folder + "0"));
    }

    /** Returns what is below a folder as a tree of its own. */
    public Tree subtree(String folder) {
        return new Tree(below(folder).stream()
                .map(entry -> entry.at(entry.path().substring(folder.length() + 1)))
                .toList());
    }

    /** Returns this tree moved into a folder. */
    public Tree under(String folder) {
        return new Tree(entries.stream()
                .map(entry -> entry.at(folder + "/" + entry.path()))
                .toList());
    }

    public Tree filter(Predicate<Entry> wanted) {
        return new Tree(entries.stream().filter(wanted).toList());
    }

    /** Returns the entries of both trees, which may have no path in common. */
    public Tree plus(Tree other) {
        if (other.entries.size() > entries.size()) {
            return other.plus(this);
        }
        Tree both = with(
                other.entries.stream().map(entry -> new Change(null, entry)).toList());
        if (both.entries.size() < entries.size() + other.entries.size()) {
            throw new IllegalArgumentException(TWICE);
        }
        return both;
    }

    /** Returns this tree after changes to distinct paths. The entries between them are copied without a look. */
    public Tree with(Collection<Change> changes) {
        if (changes.isEmpty()) {
            return this;
        }
        List<Entry> changed = new ArrayList<>(entries.size() + changes.size());
        int copied = 0;
        for (Change change :
                changes.stream().sorted(Comparator.comparing(Change::path)).toList()) {
            int at = firstFrom(change.path());
            changed.addAll(entries.subList(copied, at));
            Optional.ofNullable(change.after()).ifPresent(changed::add);
            copied = isAt(at, change.path()) ? at + 1 : at;
        }
        changed.addAll(entries.subList(copied, entries.size()));
        return new Tree(Collections.unmodifiableList(changed));
    }

    /** Returns its entries in runs that an edit elsewhere leaves the same, so that work on one can be reused. */
    public List<Page> pages() {
        List<Page> known = pages;
        if (known == null) {
            known = Page.split(entries);
            pages = known;
        }
        return known;
    }

    /** Returns a digest of every path, mode and content. */
    public Digest digest() {
        MessageDigest sha256 = Digest.sha256();
        pages().forEach(page -> sha256.update(page.digest().bytes()));
        return Digest.finish(sha256);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Tree that && entries.equals(that.entries);
    }

    @Override
    public int hashCode() {
        return entries.size();
    }

    /** Gives only its size, because names may be private. */
    @Override
    public String toString() {
        return "Tree[" + entries.size() + " entries]";
    }

    private boolean isAt(int index, String path) {
        return index < entries.size() && entries.get(index).path().equals(path);
    }

    /** Returns the index of the first entry whose path is not before the given one. */
    private int firstFrom(String path) {
        int low = 0;
        int high = entries.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (entries.get(middle).path().compareTo(path) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
