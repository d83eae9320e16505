package dev.rivumi.sandbox.local.view;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What is mounted over something that a sandbox must not see.
 *
 * @param target its path in the sandbox
 * @param text what the file holds instead, or null for an empty folder
 */
public record HidingMount(Path target, @Nullable String text) {
    /** Says whether the sandbox's user may enter a folder. */
    public interface EntryCheck {
        boolean isOpen(Path folder) throws IOException;
    }

    /** Returns the fewest covers that hide those of the real paths that lie in a mount. */
    public static List<HidingMount> over(Collection<Path> hidden, Path source, Path target, EntryCheck entry)
            throws IOException {
        SortedSet<Path> paths = new TreeSet<>();
        for (Path path : hidden) {
            try {
                if (path.startsWith(source) && Files.exists(path)) {
                    paths.add(reachable(source, path, entry));
                }
            } catch (NoSuchFileException justRemoved) {
                // There is nothing left to hide.
            }
        }
        List<HidingMount> covers = new ArrayList<>();
        for (Path path : paths) {
            if (paths.headSet(path).stream().noneMatch(path::startsWith)) {
                covers.add(new HidingMount(
                        target.resolve(source.relativize(path)),
                        Files.isDirectory(path) ? null : ToolSettings.standIn(path)));
            }
        }
        return covers;
    }

    /** Bubblewrap cannot mount beyond a folder that it may not enter, so that folder is covered instead. */
    private static Path reachable(Path source, Path path, EntryCheck entry) throws IOException {
        Path reached = source;
        for (Path name : source.relativize(path)) {
            if (!reached.equals(source) && !entry.isOpen(reached)) {
                break;
            }
            reached = reached.resolve(name);
        }
        return reached;
    }
}
