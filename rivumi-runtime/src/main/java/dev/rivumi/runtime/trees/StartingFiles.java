package dev.rivumi.runtime.trees;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.sandbox.Layer;
import dev.rivumi.sandbox.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** The files that a sandbox starts with. */
public record StartingFiles(Tree workspace, Tree home) {
    public static final StartingFiles EMPTY = new StartingFiles(Tree.EMPTY, Tree.EMPTY);

    private static final int FEW_ENTRIES = 64;
    private static final long FEW_BYTES = 1 << 20;

    public StartingFiles plus(Tree inWorkspace) {
        return new StartingFiles(workspace.plus(inWorkspace), home);
    }

    /** Returns whether copying it is quicker than mounting it, which also rules out a warm sandbox. */
    public boolean isSmall() {
        return workspace.entries().size() + home.entries().size() <= FEW_ENTRIES
                && workspace.totalBytes() + home.totalBytes() <= FEW_BYTES;
    }

    public void copyInto(Sandbox sandbox) {
        TreeWriter.write(workspace, sandbox, Sandbox.WORKSPACE);
        TreeWriter.write(home, sandbox, Sandbox.HOME);
    }

    /** Describes it to a backend that copies on write. */
    public List<Layer> asLayers(String owner) {
        List<Layer> layers = new ArrayList<>(List.of(layer(owner, Sandbox.WORKSPACE, workspace)));
        if (!home.isEmpty()) {
            layers.add(layer(owner, Sandbox.HOME, home));
        }
        return layers;
    }

    private static Layer layer(String owner, String folder, Tree tree) {
        return Layer.of(
                owner, folder, tree.entries().stream().map(LayerEntry::new).toList());
    }

    private record LayerEntry(Entry entry) implements Layer.Entry {
        @Override
        public String path() {
            return entry.path();
        }

        @Override
        public int mode() {
            return entry.mode();
        }

        @Override
        public long size() {
            return entry.size();
        }

        @Override
        public String linkTarget() {
            return entry.linkTarget();
        }

        @Override
        public Object contentKey() {
            return entry.content().digest();
        }

        @Override
        public InputStream open() throws IOException {
            return entry.content().open();
        }
    }
}
