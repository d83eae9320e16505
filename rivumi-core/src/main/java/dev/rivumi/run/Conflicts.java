package dev.rivumi.run;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.rivumi.core.internal.HostNames;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the changes that do not fit a folder, without touching it. */
final class Conflicts {
    private final Path root;
    private final List<FileChange> changes;
    // Real paths, so that a rename that only changes case fits on a file system that ignores case.
    private final Set<Path> deleted = new HashSet<>();

    Conflicts(Path root, List<FileChange> changes) {
        this.root = root;
        this.changes = changes;
    }

    List<String> find() throws IOException {
        List<String> conflicts = new ArrayList<>();
        for (FileChange change : changes) {
            Optional<String> original = change.originalSha256();
            if (original.isPresent()) {
                Path file = HostNames.resolve(root, change.path());
                if (!holds(file, original.get())) {
                    conflicts.add(change.path());
                } else if (change.deleted()) {
                    deleted.add(file.toRealPath());
                }
            }
        }
        for (FileChange change : changes) {
            if (change.originalSha256().isEmpty() && !hasRoomFor(HostNames.resolve(root, change.path()))) {
                conflicts.add(change.path());
            }
        }
        conflicts.sort(null);
        return conflicts;
    }

    private boolean holds(Path file, String sha256) throws IOException {
        if (!firstNonFolder(file).equals(file) || !Files.isRegularFile(file, NOFOLLOW_LINKS)) {
            return false;
        }
        MessageDigest digest = dev.rivumi.core.tree.Digest.sha256();
        try (InputStream in = new DigestInputStream(Files.newInputStream(file, NOFOLLOW_LINKS), digest)) {
            in.transferTo(OutputStream.nullOutputStream());
        }
        return HexFormat.of().formatHex(digest.digest()).equals(sha256);
    }

    private boolean hasRoomFor(Path file) throws IOException {
        return willBeFree(firstNonFolder(file));
    }

    /** Returns whether nothing is at the path, or only folders and files that are being deleted. */
    private boolean willBeFree(Path path) throws IOException {
        BasicFileAttributes found = attributes(path);
        if (found == null) {
            return true;
        }
        if (!found.isDirectory()) {
            return found.isRegularFile() && deleted.contains(path.toRealPath());
        }
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
            for (Path entry : entries) {
                if (!willBeFree(entry)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Returns the first step on the way to a file that is not a real folder, or else the file. */
    private Path firstNonFolder(Path file) throws IOException {
        Path at = root;
        for (Path name : file.subpath(root.getNameCount(), file.getNameCount())) {
            at = at.resolve(name);
            BasicFileAttributes found = attributes(at);
            if (found == null || !found.isDirectory() || found.isOther()) {
                break;
            }
        }
        return at;
    }

    private static @Nullable BasicFileAttributes attributes(Path path) throws IOException {
        try {
            return Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
        } catch (NoSuchFileException e) {
            return null;
        }
    }
}
