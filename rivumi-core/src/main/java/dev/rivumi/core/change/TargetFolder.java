package dev.rivumi.core.change;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.rivumi.core.internal.HostPaths;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A folder on the host, seen without following any link below it. */
final class TargetFolder {
    enum Kind {
        NOTHING,
        FOLDER,
        FILE,
        LINK,
        SPECIAL
    }

    private final Path root;
    private final Map<String, Set<String>> namesByFolder = new HashMap<>();

    TargetFolder(Path root) {
        this.root = root;
    }

    /** Returns the folders that lead to a path, from the top down, and then the path. */
    static List<String> steps(String path) {
        List<String> steps = new ArrayList<>();
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            steps.add(path.substring(0, slash));
        }
        steps.add(path);
        return steps;
    }

    static Kind kindOf(Path file) throws IOException {
        try {
            BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
            if (found.isSymbolicLink()) {
                return Kind.LINK;
            }
            // A junction on Windows is both a folder and "other".
            return found.isOther() ? Kind.SPECIAL : found.isDirectory() ? Kind.FOLDER : Kind.FILE;
        } catch (NoSuchFileException e) {
            return Kind.NOTHING;
        }
    }

    static FileVersion ofLink(Path link) throws IOException {
        return new FileVersion(Digest.of(HostPaths.bytesOf(Files.readSymbolicLink(link))), FileVersion.LINK);
    }

    Path resolve(String path) throws IOException {
        return path.isEmpty() ? root : HostPaths.resolve(root, path);
    }

    /** Returns the first step on the way to a path that is not a real folder, or else the path. */
    String firstNonFolder(String path) throws IOException {
        for (String step : steps(path)) {
            if (kindOf(resolve(step)) != Kind.FOLDER) {
                return step;
            }
        }
        return path;
    }

    /** Finds nothing beyond a link. */
    Kind kindAt(String path) throws IOException {
        return firstNonFolder(path).equals(path) ? kindOf(resolve(path)) : Kind.NOTHING;
    }

    boolean holds(String path, FileVersion expected) throws IOException {
        if (kindAt(path) != (expected.isLink() ? Kind.LINK : Kind.FILE)) {
            return false;
        }
        if (expected.isLink()) {
            return ofLink(resolve(path)).equals(expected);
        }
        try (InputStream in = Files.newInputStream(resolve(path), NOFOLLOW_LINKS)) {
            return Digest.ofWritten(in::transferTo).equals(expected.digest());
        }
    }

    /** Returns the first step that finds something whose own name is spelled otherwise. */
    Optional<String> firstAlias(String path) throws IOException {
        for (String step : steps(path)) {
            Kind kind = kindOf(resolve(step));
            if (kind != Kind.NOTHING && !names(Entry.parentOf(step)).contains(Entry.nameOf(step))) {
                return Optional.of(step);
            }
            if (kind != Kind.FOLDER) {
                break;
            }
        }
        return Optional.empty();
    }

    /** Returns the names in a real folder. */
    Set<String> names(String folder) throws IOException {
        Set<String> names = namesByFolder.get(folder);
        if (names == null) {
            names = new HashSet<>();
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(resolve(folder))) {
                for (Path entry : entries) {
                    names.add(HostPaths.textOf(entry.subpath(entry.getNameCount() - 1, entry.getNameCount())));
                }
            }
            namesByFolder.put(folder, names);
        }
        return names;
    }

    /** Moves a file in, and makes the folders that it needs. The caller has seen that the place is free. */
    void add(Path file, String path) throws IOException {
        for (String step : steps(path)) {
            if (step.equals(path)) {
                Files.move(file, resolve(path));
            } else if (kindOf(resolve(step)) != Kind.FOLDER) {
                Files.createDirectory(resolve(step));
            }
            names(Entry.parentOf(step)).add(Entry.nameOf(step));
        }
    }

    void moveOut(String path, Path to) throws IOException {
        Files.move(resolve(path), to);
        names(Entry.parentOf(path)).remove(Entry.nameOf(path));
    }

    /** Returns whether the path is now free, after removing a folder there that held only folders. */
    boolean clear(String path) throws IOException {
        Kind kind = kindAt(path);
        if (kind != Kind.FOLDER) {
            return kind == Kind.NOTHING;
        }
        List<Path> below;
        try (Stream<Path> entries = Files.walk(resolve(path))) {
            below = entries.sorted(Comparator.reverseOrder()).toList();
        }
        for (Path entry : below) {
            if (kindOf(entry) != Kind.FOLDER) {
                return false;
            }
        }
        for (Path entry : below) {
            Files.delete(entry);
        }
        namesByFolder.clear();
        return true;
    }

    /** Removes a folder if it is empty, and returns whether the path is free. */
    boolean removeIfEmpty(String path) {
        try {
            Kind kind = kindAt(path);
            if (kind == Kind.FOLDER) {
                Files.delete(resolve(path));
                namesByFolder.remove(path);
            }
            return kind == Kind.FOLDER || kind == Kind.NOTHING;
        } catch (IOException stillInUse) {
            return false;
        }
    }
}
