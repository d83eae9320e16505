package dev.rivumi.runtime.patch;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.runtime.patch.LeftOutPaths.Cause;
import dev.rivumi.runtime.trees.ListedFiles;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Gathers what stays behind in the sandbox, and says why. */
final class DroppedFiles {
    private static final int MAX_FOLDERS_OPENED = 100;
    private static final int MAX_ENTRIES_NAMED_IN_A_FOLDER = 200;
    private static final int MAX_FOLDERS_SEARCHED = 1_000;
    private static final int MAX_ENTRIES_SEARCHED = 100_000;

    private final Sandbox sandbox;
    private final PatchablePaths scope;
    private final Tree tools;
    private final boolean readOnly;
    private final LeftOutPaths leftOut = new LeftOutPaths();
    private final List<FileInfo> files = new ArrayList<>();
    private final List<FileInfo> rewrittenTools = new ArrayList<>();
    private final List<String> unlistedFolders = new ArrayList<>();
    private int foldersOpened;

    DroppedFiles(Sandbox sandbox, PatchablePaths scope, Tree tools, boolean readOnly) {
        this.sandbox = sandbox;
        this.scope = scope;
        this.tools = tools;
        this.readOnly = readOnly;
    }

    void addFile(FileInfo file) {
        files.add(file);
        leftOut.add(file.path(), cause(file.path(), false));
    }

    void addBinary(FileInfo file) {
        files.add(file);
        leftOut.add(file.path(), Cause.NOT_TEXT);
    }

    /** Adds a folder that the comparison did not enter. One of the set-up's, such as node_modules, is not named. */
    void addFolder(String folder) {
        if (!tools.below(folder).isEmpty() || tools.find(folder).isPresent()) {
            unlistedFolders.add(folder);
            return;
        }
        Optional<List<FileInfo>> listing = leftOut.hasRoomForFiles() && foldersOpened++ < MAX_FOLDERS_OPENED
                ? list(folder, below -> true, MAX_ENTRIES_NAMED_IN_A_FOLDER)
                : Optional.empty();
        if (listing.isEmpty()) {
            unlistedFolders.add(folder);
            leftOut.add(folder + "/", cause(folder, true));
        } else if (listing.get().isEmpty()) {
            addEmptyFolder(folder);
        } else {
            listing.get().forEach(this::addFile);
        }
    }

    void addEmptyFolder(String folder) {
        if (!scope.isJunk(folder, true)) {
            leftOut.add(folder + "/", Cause.EMPTY_FOLDER);
        }
    }

    void addRewrittenTool(FileInfo file) {
        rewrittenTools.add(file);
        addChangeToTools(file.path());
    }

    void addChangeToTools(String path) {
        if (!scope.isJunk(path, false)) {
            leftOut.add(path, Cause.SETUP_OUTPUT);
        }
    }

    void addDiscardedChange(String path) {
        leftOut.add(path, Cause.READ_ONLY);
    }

    List<String> names() {
        return leftOut.droppedFiles();
    }

    List<String> warnings() {
        return leftOut.warnings();
    }

    /** Returns the dropped regular files, after looking also into the large folders, as far as {@code enter} lets. */
    List<FileInfo> search(Predicate<String> enter) {
        List<FileInfo> found = new ArrayList<>(files);
        for (String folder : unlistedFolders.subList(0, Math.min(unlistedFolders.size(), MAX_FOLDERS_SEARCHED))) {
            int room = MAX_ENTRIES_SEARCHED - found.size();
            if (room > 0 && enter.test(folder)) {
                list(folder, below -> enter.test(below) && !isPackageOfTools(below), room)
                        .or(() -> list(folder, below -> false, room))
                        .ifPresent(found::addAll);
            }
        }
        found.removeIf(file -> isOfTools(file.path()));
        found.addAll(rewrittenTools);
        found.removeIf(file -> file.type() != FileInfo.Type.FILE || !Texts.isWellFormed(file.path()));
        return found;
    }

    boolean isOfTools(String path) {
        return tools.find(path).isPresent();
    }

    private boolean isPackageOfTools(String folder) {
        return tools.find(folder + "/package.json").isPresent();
    }

    /** Lists all but the folders below one, by their paths in the workspace, unless they are too many or too odd. */
    private Optional<List<FileInfo>> list(String folder, Predicate<String> enter, int maxEntries) {
        if (!Texts.isWellFormed(folder) || PatchablePaths.isTooDeep(folder)) {
            return Optional.empty();
        }
        try {
            return Optional.of(sandbox.walk(folder, below -> enter.test(folder + "/" + below), maxEntries).stream()
                    .filter(entry -> entry.type() != FileInfo.Type.FOLDER)
                    .map(entry -> FileInfo.of(
                            folder + "/" + entry.path(),
                            entry.type(),
                            entry.size(),
                            entry.mode(),
                            entry.linkTarget().orElse("")))
                    .toList());
        } catch (SandboxException e) {
            if (!ListedFiles.caused(e)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private Cause cause(String path, boolean isFolder) {
        if (scope.isJunk(path, isFolder)) {
            return Cause.JUNK;
        }
        if (readOnly) {
            return Cause.READ_ONLY;
        }
        return scope.isIgnored(path, isFolder) ? Cause.IGNORED : Cause.NOT_ALLOWED;
    }
}
