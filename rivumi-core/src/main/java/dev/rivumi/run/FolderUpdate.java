package dev.rivumi.run;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.attribute.PosixFilePermission.GROUP_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.GROUP_READ;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;

import dev.rivumi.core.internal.HostNames;
import dev.rivumi.core.internal.Texts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Applies changes that fit a folder. New content is written aside first, so a full disk harms nothing. The rest is
 * renames, each of which can be undone.
 */
final class FolderUpdate {
    private static final Map<PosixFilePermission, PosixFilePermission> EXECUTE_FOR_READ =
            Map.of(OWNER_READ, OWNER_EXECUTE, GROUP_READ, GROUP_EXECUTE, OTHERS_READ, OTHERS_EXECUTE);

    private interface Undo {
        void run() throws IOException;
    }

    private final Path root;
    private final Path aside;
    private final Deque<Undo> undos = new ArrayDeque<>();

    FolderUpdate(Path root) throws IOException {
        this.root = root;
        this.aside = Files.createTempDirectory(root, ".rivumi-apply-");
    }

    void apply(List<FileChange> changes) throws IOException {
        try {
            for (int i = 0; i < changes.size(); i++) {
                if (!changes.get(i).deleted()) {
                    prepare(changes.get(i), aside.resolve(i + ".new"));
                }
            }
            for (int i = 0; i < changes.size(); i++) {
                if (changes.get(i).originalSha256().isPresent()) {
                    move(HostNames.resolve(root, changes.get(i).path()), aside.resolve(i + ".old"));
                }
            }
            for (int i = 0; i < changes.size(); i++) {
                if (!changes.get(i).deleted()) {
                    install(aside.resolve(i + ".new"), changes.get(i).path(), aside.resolve(i + ".folder"));
                }
            }
        } catch (IOException | RuntimeException failure) {
            rollBack(failure);
            throw failure;
        }
        discardAside();
        changes.stream().filter(FileChange::deleted).forEach(change -> removeEmptyFolders(change.path()));
    }

    /** Keeps an existing file's permissions, and touches the executable bits only if the run changed them. */
    private void prepare(FileChange change, Path file) throws IOException {
        if (change.linkTarget().isPresent()) {
            Files.createSymbolicLink(file, Path.of(change.linkTarget().get()));
            return;
        }
        Files.write(file, Texts.toArray(change.content()));
        if (Files.getFileAttributeView(file, PosixFileAttributeView.class) == null) {
            return;
        }
        Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(
                change.originalSha256().isPresent() ? HostNames.resolve(root, change.path()) : file, NOFOLLOW_LINKS);
        if ((change.mode() == 0755)
                != (change.edit().original() != null && change.edit().original().executable())) {
            EXECUTE_FOR_READ.forEach((read, execute) -> {
                if (change.mode() == 0755 && permissions.contains(read)) {
                    permissions.add(execute);
                } else {
                    permissions.remove(execute);
                }
            });
        }
        Files.setPosixFilePermissions(file, permissions);
    }

    private void install(Path prepared, String path, Path placeForFolder) throws IOException {
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            Path folder = HostNames.resolve(root, path.substring(0, slash));
            if (!Files.isDirectory(folder, NOFOLLOW_LINKS)) {
                Files.createDirectory(folder);
                undos.push(() -> Files.delete(folder));
            }
        }
        Path target = HostNames.resolve(root, path);
        if (Files.isDirectory(target, NOFOLLOW_LINKS)) {
            try (Stream<Path> below = Files.walk(target)) {
                if (!below.allMatch(entry -> Files.isDirectory(entry, NOFOLLOW_LINKS))) {
                    throw new ChangeConflictException(List.of(path));
                }
            }
            move(target, placeForFolder);
        }
        move(prepared, target);
    }

    private void move(Path from, Path to) throws IOException {
        Files.move(from, to);
        undos.push(() -> Files.move(to, from));
    }

    private void rollBack(Exception failure) throws IOException {
        boolean restored = true;
        for (Undo undo : undos) {
            try {
                undo.run();
            } catch (IOException e) {
                failure.addSuppressed(e);
                restored = false;
            }
        }
        if (!restored) {
            throw new IOException(
                    "The changes failed and could not all be undone. The originals still missing are in " + aside + ".",
                    failure);
        }
        discardAside();
    }

    private void discardAside() {
        try (Stream<Path> entries = Files.walk(aside)) {
            for (Path entry : entries.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(entry);
            }
        } catch (IOException | UncheckedIOException e) {
            // The outcome is settled, and reporting a failure now would misstate it.
        }
    }

    /** Removes the folders that a deletion emptied, as git does. */
    private void removeEmptyFolders(String path) {
        for (int slash = path.lastIndexOf('/'); slash > 0; slash = path.lastIndexOf('/', slash - 1)) {
            try {
                Path folder = HostNames.resolve(root, path.substring(0, slash));
                if (Files.isDirectory(folder, NOFOLLOW_LINKS)) {
                    Files.delete(folder);
                }
            } catch (IOException stillInUse) {
                return;
            }
        }
    }
}
