package dev.rivumi.runtime.verdict;

import dev.rivumi.core.tree.Change;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.runtime.evidence.TreeEvidence;
import dev.rivumi.runtime.verdict.tests.FileRole;
import dev.rivumi.runtime.verdict.tests.PatchScope;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tests that only the checks see. They replace whatever is at their paths, above them or below them. */
public record HiddenFiles(Tree files) {
    public static final HiddenFiles NONE = new HiddenFiles(Tree.EMPTY);

    /** Returns the changes that make of the given files what the checks see: the patch, and these on top. */
    public List<Change> over(Tree given, List<Change> patch) {
        if (files.isEmpty()) {
            return patch;
        }
        Stream<Change> unhindered = patch.stream().filter(edit -> !displaces(edit.path()));
        Stream<Change> cleared = given.entries().stream()
                .filter(entry ->
                        displaces(entry.path()) && files.find(entry.path()).isEmpty())
                .map(entry -> new Change(entry, null));
        Stream<Change> written = files.entries().stream()
                .map(file -> new Change(given.find(file.path()).orElse(null), file));
        return Stream.of(unhindered, cleared, written)
                .flatMap(changes -> changes)
                .toList();
    }

    /** Returns the caller's files as the checks see them. */
    public Tree over(Tree given) {
        return given.with(over(given, List.of()));
    }

    /** Tells of the part of a patch that the checks did not see, and of hidden tests that they did not find. */
    public List<String> warnings(Tree given, List<Change> patch, TreeEvidence checks) {
        List<String> warnings = new ArrayList<>();
        List<String> unseen =
                patch.stream().map(Change::path).filter(this::displaces).toList();
        if (!unseen.isEmpty()) {
            warnings.add("Hidden files take the place of " + VerdictWording.some(unseen)
                    + ", so the final checks do not see the patch's changes there.");
        }
        if (!files.isEmpty() && ranOnlyOtherTests(given, checks)) {
            warnings.add(
                    "No check reported a test from the hidden files. If they hold tests, make sure that a check finds them at "
                            + VerdictWording.some(
                                    files.entries().stream().map(Entry::path).toList()) + ".");
        }
        return warnings;
    }

    /**
     * Returns the hidden tests if a change to the build may have kept them all from running. Data, helpers, and tests in
     * a language that no runner reported on would be in no report anyway.
     */
    List<String> leftOutByTheBuild(PatchEvidence evidence) {
        TreeEvidence baseline = evidence.baseline();
        TreeEvidence patched = evidence.patched();
        boolean baselineSawEverything = !baseline.checks().isEmpty() && baseline.exitedZero();
        if (files.isEmpty() || !evidence.patch().changesBuild() || baselineSawEverything) {
            return List.of();
        }
        Set<String> ran = TestFiles.reported(patched, evidence.patch().paths());
        if (includeAny(ran)) {
            return List.of();
        }
        Set<String> languages = ran.stream().map(HiddenFiles::suffix).collect(Collectors.toSet());
        return files.entries().stream()
                .map(Entry::path)
                .filter(path -> FileRole.isNamedAsTests(path) && languages.contains(suffix(path)))
                .filter(path -> patched.checks().stream()
                        .noneMatch(check -> check.report().emptyFiles().contains(path)
                                || (check.report().isEmpty() && PatchScope.names(check.argv(), path))))
                .toList();
    }

    private boolean ranOnlyOtherTests(Tree given, TreeEvidence checks) {
        Set<String> ran = TestFiles.reported(
                checks, over(given).entries().stream().map(Entry::path).collect(Collectors.toSet()));
        return !ran.isEmpty() && !includeAny(ran);
    }

    private boolean includeAny(Set<String> paths) {
        return paths.stream().anyMatch(path -> files.find(path).isPresent());
    }

    private static String suffix(String path) {
        return path.substring(path.lastIndexOf('.') + 1);
    }

    public boolean displaces(String path) {
        return !files.below(path).isEmpty()
                || Stream.iterate(path, at -> !at.isEmpty(), Entry::parentOf)
                        .anyMatch(at -> files.find(at).isPresent());
    }
}
