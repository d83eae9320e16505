package dev.rivumi.runtime.patch;

import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** The list of what was left out. It names single files while that is cheap, and beyond that their folders. */
final class DroppedFiles {
    private static final int MAX_FILES = 1_000;
    private static final int MAX_FOLDERS = 1_000;
    private static final int MAX_FOLDERS_OPENED = 100;
    private static final int MAX_ENTRIES_PER_FOLDER = 200;

    private final Sandbox sandbox;
    private final Scope scope;
    private final SortedSet<String> listed = new TreeSet<>();
    private int foldersOpened;

    DroppedFiles(Sandbox sandbox, Scope scope) {
        this.sandbox = sandbox;
        this.scope = scope;
    }

    void addFile(String path) {
        if (listed.size() < MAX_FILES) {
            add(path);
        } else {
            addWhole(Scope.parent(path));
        }
    }

    /** Lists a folder that the walk did not enter. */
    void addFolder(String folder) {
        if (listed.size() >= MAX_FILES
                || foldersOpened++ >= MAX_FOLDERS_OPENED
                || !Texts.isWellFormed(folder)
                || Scope.isTooDeep(folder)) {
            addWhole(folder);
            return;
        }
        try {
            for (FileInfo entry :
                    sandbox.walk(folder, below -> !scope.isOurs(folder + "/" + below), MAX_ENTRIES_PER_FOLDER)) {
                String path = folder + "/" + entry.path();
                if (entry.type() != FileInfo.Type.FOLDER && !scope.isOurs(path)) {
                    addFile(path);
                }
            }
        } catch (SandboxException e) {
            Violations.rethrowUnlessCausedByFiles(e);
            addWhole(folder);
        }
    }

    List<String> toList() {
        return List.copyOf(listed);
    }

    private void addWhole(String folder) {
        add(folder.isEmpty() || listed.size() >= MAX_FILES + MAX_FOLDERS ? "./" : folder + "/");
    }

    /** A dropped name has passed no rule, and is on its way to JSON and terminals. */
    private void add(String path) {
        listed.add(Texts.escape(Texts.shorten(path, PathRules.MAX_PATH_BYTES), false));
    }
}
