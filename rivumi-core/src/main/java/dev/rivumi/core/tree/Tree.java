package dev.rivumi.core.tree;

import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Files, links and folders by path: a request's files, a set-up's output or a snapshot. Immutable. It holds no bytes,
 * only the {@link Content} that streams them.
 */
public final class Tree {
    public static final Tree EMPTY = new Tree(List.of());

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
                throw new IllegalArgumentException("A tree cannot hold one path twice.");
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
        return at < entries.size() && entries.get(at).path().equals(path)
                ? Optional.of(entries.get(at))
                : Optional.empty();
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
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        List<Entry> both = new ArrayList<>(entries);
        both.addAll(other.entries);
        return of(both);
    }

    /** Returns this tree after the changes. */
    public Tree with(Collection<Change> changes) {
        if (changes.isEmpty()) {
            return this;
        }
        Set<String> changed = new HashSet<>();
        List<Entry> written = new ArrayList<>();
        for (Change change : changes) {
            changed.add(change.path());
            Optional.ofNullable(change.after()).ifPresent(written::add);
        }
        return filter(entry -> !changed.contains(entry.path())).plus(of(written));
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
