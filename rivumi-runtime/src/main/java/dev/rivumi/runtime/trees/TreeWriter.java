package dev.rivumi.runtime.trees;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import java.util.HashMap;
import java.util.Map;

/** Streams a tree into a folder of a sandbox, over any files with the same paths. */
public final class TreeWriter {
    static final int USUAL_FOLDER_MODE = 0755;
    private static final int OWNER_SEARCHES = 0100;

    private TreeWriter() {}

    public static void write(Tree tree, Sandbox sandbox, String folder) {
        if (tree.isEmpty()) {
            return;
        }
        sandbox.write(() -> tree.entries().stream()
                .filter(entry -> !entry.isFolder())
                .map(entry -> file(folder + "/" + entry.path(), entry))
                .iterator());
        makeFolders(tree.filter(Entry::isFolder), sandbox, folder);
    }

    private static SandboxFile file(String path, Entry entry) {
        return entry.isLink()
                ? SandboxFile.link(path, entry.linkTarget())
                : SandboxFile.of(path, entry.size(), entry.content()::open).withMode(entry.permissions());
    }

    /** Folders stay searchable by their owner, so the order of setting their modes does not matter. */
    private static void makeFolders(Tree folders, Sandbox sandbox, String root) {
        PosixPrograms.Batch mkdir = new PosixPrograms.Batch(sandbox, "mkdir", "-p");
        folders.entries().forEach(folder -> mkdir.add(root + "/" + folder.path()));
        mkdir.flush();

        Map<Integer, PosixPrograms.Batch> byMode = new HashMap<>();
        for (Entry folder : folders.entries()) {
            if (folder.permissions() != USUAL_FOLDER_MODE) {
                byMode.computeIfAbsent(
                                folder.permissions() | OWNER_SEARCHES,
                                mode -> new PosixPrograms.Batch(sandbox, "chmod", Integer.toOctalString(mode)))
                        .add(root + "/" + folder.path());
            }
        }
        byMode.values().forEach(PosixPrograms.Batch::flush);
    }
}
