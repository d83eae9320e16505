package dev.rivumi.runtime.setup;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.runtime.trees.StartingFiles;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a set-up left in the workspace and the home folder. It is as hostile as the build files that made it.
 *
 * @param inputs the files that the set-up saw
 */
public record SetupOutput(Tree inputs, Tree workspace, Tree home) {
    public static final SetupOutput NONE = new SetupOutput(Tree.EMPTY, Tree.EMPTY, Tree.EMPTY);

    private static final Logger LOG = LoggerFactory.getLogger(SetupOutput.class);
    private static final String WORKSPACE = "workspace";
    private static final String HOME = "home";

    /** What a project's files make of one of the set-up's folders. */
    private enum Room {
        BLOCKED,
        SHARED,
        FREE
    }

    /** Reads what {@link #asOneTree()} made. */
    public static SetupOutput of(Tree inputs, Tree stored) {
        return new SetupOutput(inputs, stored.subtree(WORKSPACE), stored.subtree(HOME));
    }

    public Tree asOneTree() {
        return workspace.under(WORKSPACE).plus(home.under(HOME));
    }

    /** Whoever ran the set-up has its output either way, so a full store costs only the next one's time. */
    public void keepIfRoom(Consumer<Tree> cache) {
        try {
            cache.accept(asOneTree());
        } catch (RequestRefusedException full) {
            LOG.warn("A set-up's result is not kept. {}", full.getMessage());
        }
    }

    public boolean isEmpty() {
        return workspace.isEmpty() && home.isEmpty();
    }

    /**
     * Returns the part that can lie beside a project's files. Those always win: the output can neither replace one nor
     * put a link in the way of one, and it brings no {@code .git}.
     */
    public StartingFiles beside(Tree files) {
        Map<String, Room> folders = new HashMap<>(Map.of("", Room.SHARED, ".git", Room.BLOCKED));
        return new StartingFiles(workspace.filter(entry -> isFree(entry.path(), files, folders)), home);
    }

    private static boolean isFree(String path, Tree files, Map<String, Room> folders) {
        return !path.equals(".git") && roomAt(path, files, folders) == Room.FREE;
    }

    private static Room roomAt(String path, Tree files, Map<String, Room> folders) {
        String parent = Entry.parentOf(path);
        Room above = folders.get(parent);
        if (above == null) {
            above = roomAt(parent, files, folders);
            folders.put(parent, above);
        }
        if (above != Room.SHARED) {
            return above;
        }
        if (files.find(path).isPresent()) {
            return Room.BLOCKED;
        }
        return files.below(path).isEmpty() ? Room.FREE : Room.SHARED;
    }
}
