package dev.rivumi.runtime.patch;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Change;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.runtime.trees.ListedFiles;
import dev.rivumi.runtime.trees.PosixPrograms;
import dev.rivumi.runtime.trees.StartingFiles;
import dev.rivumi.runtime.trees.TreeWriter;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What turns a fresh workspace into one that an agent has worked in. Unlike a patch, it is held to no rule. */
public record WorkspaceEdits(Tree written, List<String> deleted) {
    public static final WorkspaceEdits NONE = new WorkspaceEdits(Tree.EMPTY, List.of());

    /** Bounds that let a host store it in a few seconds. */
    private static final long MAX_BYTES = 64 << 20;

    private static final int MAX_FILES = 10_000;
    private static final int FOLDER_MODE = 0755;
    private static final String WRITTEN = "written";
    private static final String DELETED = "deleted";

    public static WorkspaceEdits of(List<Change> edits) {
        return new WorkspaceEdits(
                Tree.of(edits.stream()
                        .map(Change::after)
                        .filter(Objects::nonNull)
                        .toList()),
                edits.stream()
                        .filter(edit -> edit.after() == null)
                        .map(Change::path)
                        .toList());
    }

    /**
     * Reads all that differs in a workspace whose processes are stopped, but for its {@code .git}, mounts, FIFOs and
     * sockets. Returns nothing if that is too much, or the screen objects to any of it.
     */
    public static Optional<WorkspaceEdits> read(
            Sandbox sandbox, Tree start, Predicate<String> mounted, PatchCollector.Screen screen) throws IOException {
        WorkspaceDifferences found = new WorkspaceComparison(
                        sandbox,
                        start,
                        folder -> !PatchablePaths.isTooDeep(folder),
                        path -> path.equals(".git") || mounted.test(path))
                .differences();
        if (!fits(found)) {
            return Optional.empty();
        }
        List<Entry> entries = entries(sandbox, found);
        for (Entry entry : entries) {
            if (!Texts.isWellFormed(entry.path() + "/" + entry.linkTarget())
                    || screen.objection(entry).isPresent()) {
                return Optional.empty();
            }
        }
        return Optional.of(new WorkspaceEdits(
                Tree.of(entries), found.deleted().stream().map(Entry::path).toList()));
    }

    /** Reads what {@link #asOneTree()} made. */
    public static WorkspaceEdits of(Tree stored) {
        return new WorkspaceEdits(
                stored.subtree(WRITTEN),
                stored.subtree(DELETED).entries().stream().map(Entry::path).toList());
    }

    public Tree asOneTree() {
        Tree marks = Tree.of(deleted.stream()
                .map(path -> Entry.file(path, false, Content.EMPTY))
                .toList());
        return written.under(WRITTEN).plus(marks.under(DELETED));
    }

    /** Returns the files of a workspace but for the deleted ones. */
    public StartingFiles deleteFrom(StartingFiles files) {
        Set<String> gone = Set.copyOf(deleted);
        return new StartingFiles(files.workspace().filter(entry -> !gone.contains(entry.path())), files.home());
    }

    /** Writes it into a sandbox, and deletes the deleted files if they are still there. */
    public void applyTo(Sandbox sandbox, boolean deletes) {
        if (deletes) {
            PosixPrograms.deleteFromWorkspace(sandbox, deleted);
        }
        TreeWriter.write(written, sandbox, Sandbox.WORKSPACE);
    }

    /** Returns the edits that it was made of, with their content copied, as a result outlasts what the store holds. */
    List<Change> editsOf(Tree given) throws IOException {
        List<Change> edits = new ArrayList<>();
        try (Spool spool = new Spool()) {
            for (Entry entry : written.entries()) {
                try (InputStream in = entry.content().open()) {
                    Entry after = entry.isFile() ? Entry.file(entry.path(), entry.permissions(), spool.add(in)) : entry;
                    edits.add(new Change(given.find(entry.path()).orElse(null), after));
                }
            }
        }
        deleted.forEach(path -> edits.add(new Change(given.find(path).orElseThrow(), null)));
        edits.sort(Comparator.comparing(Change::path));
        return edits;
    }

    private static boolean fits(WorkspaceDifferences found) {
        return found.closedFolders().isEmpty()
                && found.written().size() <= MAX_FILES
                && found.written().stream()
                                .mapToLong(file -> Math.min(file.size(), MAX_BYTES + 1))
                                .sum()
                        <= MAX_BYTES;
    }

    private static List<Entry> entries(Sandbox sandbox, WorkspaceDifferences found) {
        List<Entry> entries = new ArrayList<>();
        found.emptyFolders().forEach(folder -> entries.add(Entry.folder(folder, FOLDER_MODE)));
        ofType(found, FileInfo.Type.LINK)
                .forEach(link ->
                        entries.add(Entry.link(link.path(), link.linkTarget().orElseThrow())));
        List<FileInfo> files = ofType(found, FileInfo.Type.FILE).toList();
        try (Spool spool = new Spool()) {
            ListedFiles.copy(
                    sandbox,
                    Sandbox.WORKSPACE,
                    files,
                    spool,
                    (file, content) -> entries.add(Entry.file(file.path(), file.mode(), content)));
        }
        return entries;
    }

    private static Stream<FileInfo> ofType(WorkspaceDifferences found, FileInfo.Type type) {
        return found.written().stream().filter(file -> file.type() == type);
    }
}
