package dev.rivumi.runtime.snapshots;

import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.runtime.tools.EgressSettings;
import dev.rivumi.runtime.trees.PosixPrograms;
import dev.rivumi.runtime.trees.StartingFiles;
import dev.rivumi.runtime.trees.TreeReader;
import dev.rivumi.runtime.trees.TreeWriter;
import dev.rivumi.sandbox.Sandbox;

/**
 * What a snapshot holds. The tool settings in a home folder name their own sandbox's tunnel, so they are neither copied
 * nor replaced.
 *
 * @param withHome whether the home folder is part of it, even if that was empty
 */
public record SnapshotFolders(StartingFiles files, boolean withHome) {
    private static final long MAX_SETTINGS_BYTES = 16 << 20;

    public static SnapshotFolders copy(Sandbox sandbox, boolean withHome, Spool spool, long maxBytes) {
        boolean hasSettings = withHome && EgressSettings.areIn(sandbox);
        TreeReader reader =
                new TreeReader(sandbox, spool, path -> hasSettings && EgressSettings.isFile(path), maxBytes);
        return new SnapshotFolders(
                new StartingFiles(reader.read(Sandbox.WORKSPACE), withHome ? reader.read(Sandbox.HOME) : Tree.EMPTY),
                withHome);
    }

    public void restore(Sandbox sandbox) {
        boolean hasSettings = withHome && EgressSettings.areIn(sandbox);
        sandbox.killAll();
        try (Spool spool = Spool.untilClosed()) {
            Tree settings = hasSettings ? settingsIn(sandbox, spool) : Tree.EMPTY;
            if (withHome) {
                PosixPrograms.emptyWorkspaceAndHome(sandbox);
            } else {
                PosixPrograms.emptyWorkspace(sandbox);
            }
            TreeWriter.write(settings, sandbox, Sandbox.HOME);
        }
        new StartingFiles(files.workspace(), hasSettings ? EgressSettings.makeRoomIn(files.home()) : files.home())
                .copyInto(sandbox);
    }

    private static Tree settingsIn(Sandbox sandbox, Spool spool) {
        return new TreeReader(sandbox, spool, path -> !EgressSettings.leadsToFile(path), MAX_SETTINGS_BYTES)
                .read(Sandbox.HOME)
                .filter(entry -> entry.isFile() && EgressSettings.isFile(Sandbox.HOME + "/" + entry.path()));
    }
}
