package dev.rivumi.sandbox.local.view;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the host's folders, and can tell later whether any of them has changed. What it cannot read is empty. */
final class HostFolders {
    private static final int MAX_TEXT_BYTES = 1 << 20;

    private final Map<File, Long> modified = new HashMap<>();

    static Optional<Path> real(Path path) {
        try {
            return Optional.of(path.toRealPath());
        } catch (IOException missing) {
            return Optional.empty();
        }
    }

    static String name(Path path) {
        return String.valueOf(path.getFileName());
    }

    boolean isCurrent() {
        return modified.entrySet().stream().allMatch(seen -> seen.getKey().lastModified() == seen.getValue());
    }

    /** Returns the real path, and takes note if there is none yet. */
    Optional<Path> realOrAwaited(Path path) {
        Optional<Path> real = real(path);
        if (real.isEmpty()) {
            note(path);
        }
        return real;
    }

    List<Path> list(Path folder) {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        note(folder);
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        } catch (IOException unreadable) {
            return List.of();
        }
    }

    /** Returns what matches an absolute path, any of whose names may be a glob. */
    List<Path> find(String pattern) {
        List<Path> found = List.of(Path.of("/"));
        for (Path name : Path.of(pattern)) {
            PathMatcher glob = name.getFileSystem().getPathMatcher("glob:" + name);
            found = found.stream()
                    .flatMap(folder -> name.toString().contains("*")
                            ? list(folder).stream().filter(entry -> glob.matches(entry.getFileName()))
                            : Stream.of(folder.resolve(name)).filter(Files::exists))
                    .toList();
        }
        return found;
    }

    String read(Path file) {
        note(file);
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(MAX_TEXT_BYTES), ISO_8859_1);
        } catch (IOException unreadable) {
            return "";
        }
    }

    void note(Path path) {
        modified.computeIfAbsent(path.toFile(), File::lastModified);
    }
}
