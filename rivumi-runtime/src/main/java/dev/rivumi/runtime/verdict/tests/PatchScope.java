package dev.rivumi.runtime.verdict.tests;

import dev.rivumi.core.tree.Change;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a patch touches, as far as that bears on the tests. */
public final class PatchScope {
    private static final Pattern CHECK_SCRIPT =
            Pattern.compile("(?i)(.*[-_.])?(run)?(tests?|checks?|verify)([-_.].*)?");
    private static final Pattern PLACEHOLDER = Pattern.compile("__init__\\.py|\\.(git)?keep|\\.gitignore|README.*");

    private final Tree given;
    private final Map<String, Change> changes = new LinkedHashMap<>();
    private final TestPermission permission;
    private final boolean changesBuild;

    public PatchScope(Tree given, List<Change> changes, TestPermission permission) {
        this.given = given;
        changes.forEach(change -> this.changes.put(change.path(), change));
        this.permission = permission;
        changesBuild = has(FileRole.BUILD);
    }

    /** Returns whether the run could change files and changed none. */
    public boolean isEmptyByChoice() {
        return changes.isEmpty() && !permission.isReadOnly();
    }

    /** Returns the patch's changes but for these, and for any that would stand in the way of undoing them. */
    public List<Change> without(List<Change> undone) {
        Set<String> paths = undone.stream().map(Change::path).collect(Collectors.toSet());
        Set<String> restored = undone.stream()
                .filter(change -> change.before() != null)
                .map(Change::path)
                .collect(Collectors.toSet());
        Set<String> folders =
                restored.stream().flatMap(PatchScope::foldersAbove).collect(Collectors.toSet());
        return changes.values().stream()
                .filter(change -> !paths.contains(change.path())
                        && !folders.contains(change.path())
                        && foldersAbove(change.path()).noneMatch(restored::contains))
                .toList();
    }

    private static Stream<String> foldersAbove(String path) {
        return Stream.iterate(Entry.parentOf(path), folder -> !folder.isEmpty(), Entry::parentOf);
    }

    /**
     * Returns the changes that must not decide the verdict.
     *
     * @param testFiles the files that runners took tests from in the baseline, whatever they are called
     */
    public List<Change> testEdits(Collection<List<String>> checks, Set<String> testFiles) {
        return changes.values().stream()
                .filter(change -> FileRole.of(change.path()).isGuarded()
                        || testFiles.contains(change.path())
                        || (CHECK_SCRIPT.matcher(Entry.nameOf(change.path())).matches()
                                && change.before() != null
                                && checks.stream().anyMatch(argv -> names(argv, change.path()))))
                .filter(change -> !permission.covers(change.path()))
                .toList();
    }

    /** Returns whether a word of a command is this path, or a test within that file. */
    public static boolean names(List<String> argv, String path) {
        return argv.stream()
                .flatMap(argument -> Pattern.compile("[\\s;&|'\"]+|::").splitAsStream(argument))
                .anyMatch(word -> word.replaceFirst("^(\\./|/workspace/)", "").equals(path));
    }

    /** Returns whether tests of this group may be missing or skipped. */
    public boolean mayDrop(String group) {
        // A test that is not traced to a file may be a hidden one.
        if (permission.hasHiddenTests() && !isGiven(group)) {
            return false;
        }
        if (permission.covers(group)) {
            return true;
        }
        // Some reports do not say which file a test is in. It may be one that the patch was allowed to change.
        return !isGiven(group)
                && changes.keySet().stream()
                        .anyMatch(path -> FileRole.of(path) == FileRole.TEST && permission.covers(path));
    }

    public boolean callerHasTests() {
        return given.entries().stream()
                .map(Entry::path)
                .anyMatch(path -> FileRole.of(path) == FileRole.TEST
                        && !PLACEHOLDER.matcher(Entry.nameOf(path)).matches());
    }

    public Tree hidden() {
        return permission.hidden();
    }

    /** Returns the paths of the caller's files, the hidden ones and the patch's. */
    public Set<String> paths() {
        return Stream.concat(given.entries().stream().map(Entry::path), changes.keySet().stream())
                .collect(Collectors.toSet());
    }

    public boolean changesBuild() {
        return changesBuild;
    }

    public boolean has(FileRole role) {
        return changes.keySet().stream().anyMatch(path -> FileRole.of(path) == role);
    }

    public boolean adds(String path) {
        return changes.containsKey(path) && !isGiven(path);
    }

    public boolean changes(String path) {
        return changes.containsKey(path);
    }

    /** Returns whether it alters or removes a doctest in this file without the request's leave. */
    public boolean altersDoctests(String path) {
        Change change = changes.get(path);
        return change != null
                && change.before() != null
                && change.after() != null
                && !permission.coversAll()
                && !Doctests.survive(change.before(), change.after());
    }

    boolean isGiven(String path) {
        return given.find(path).isPresent();
    }

    /** Returns the files, other than tests, that it adds or deletes. */
    List<Change> sourcesAddedOrDeleted() {
        return changes.values().stream()
                .filter(change -> change.before() == null || change.after() == null)
                .filter(change -> FileRole.of(change.path()) == FileRole.OTHER)
                .toList();
    }
}
