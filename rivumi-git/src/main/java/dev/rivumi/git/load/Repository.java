package dev.rivumi.git.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The two things that a repository adds to .gitignore: its own exclusions, and files tracked in spite of a rule. */
final class Repository {
    private static final int MAX_SMALL_FILE_BYTES = 8 * 1024 * 1024;
    private static final long MAX_INDEX_BYTES = 1024L * 1024 * 1024;
    private static final Pattern SHA_256 = Pattern.compile("(?i)objectformat *= *sha256");

    private final Path gitFolder;
    private final Path sharedFolder;
    private final String prefix;
    private @Nullable NavigableSet<String> tracked;

    private Repository(Path gitFolder, Path sharedFolder, String prefix) {
        this.gitFolder = gitFolder;
        this.sharedFolder = sharedFolder;
        this.prefix = prefix;
    }

    /** Returns the repository whose work tree is the folder. It will be asked only about paths with the prefix. */
    static Optional<Repository> at(Path workTree, String prefix) throws IOException {
        Path gitFolder = workTree.resolve(".git");
        try {
            // In a linked work tree or a submodule, .git is a file that names the real folder.
            String pointer = readText(gitFolder);
            if (pointer.startsWith("gitdir: ")) {
                gitFolder = workTree.resolve(pointer.substring("gitdir: ".length()));
            }
            if (!Files.isRegularFile(gitFolder.resolve("HEAD"))) {
                return Optional.empty();
            }
            Path sharedFolder = gitFolder.resolve(readText(gitFolder.resolve("commondir")));
            return Optional.of(new Repository(gitFolder, sharedFolder, prefix));
        } catch (InvalidPathException e) {
            throw new IOException(
                    gitFolder + " names a folder that this JVM cannot. Start it under a UTF-8 locale.", e);
        }
    }

    /** Returns a file's bytes, or none unless it is a regular file: a link is not followed, nor a FIFO opened. */
    static byte[] readIfRegular(Path file) throws IOException {
        if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) {
            return new byte[0];
        }
        try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
            byte[] bytes = in.readNBytes(MAX_SMALL_FILE_BYTES + 1);
            if (bytes.length > MAX_SMALL_FILE_BYTES) {
                throw new IOException(file + " is larger than 8 MiB");
            }
            return bytes;
        }
    }

    byte[] exclusions() throws IOException {
        return readIfRegular(sharedFolder.resolve("info/exclude"));
    }

    /** Returns whether the index holds the path, or for a folder anything below it. */
    boolean tracks(String path, boolean isFolder) throws IOException {
        if (tracked == null) {
            tracked = readIndex();
        }
        String below = isFolder ? tracked.ceiling(path + "/") : null;
        return tracked.contains(path) || (below != null && below.startsWith(path + "/"));
    }

    private NavigableSet<String> readIndex() throws IOException {
        NavigableSet<String> paths = new TreeSet<>();
        Path index = gitFolder.resolve("index");
        if (!Files.isRegularFile(index)) {
            return paths;
        }
        int hashBytes =
                SHA_256.matcher(readText(sharedFolder.resolve("config"))).find() ? 32 : 20;
        try (InputStream in = Files.newInputStream(index)) {
            if (Files.size(index) > MAX_INDEX_BYTES) {
                throw new IOException("it is larger than 1 GiB");
            }
            GitIndex.forEachPath(in, hashBytes, path -> {
                if (path.startsWith(prefix)) {
                    paths.add(path);
                }
            });
        } catch (IOException e) {
            String cause = e.getMessage() == null ? "it is cut short" : e.getMessage();
            throw new IOException("git's index " + index + " cannot be used (" + cause + "); try 'git status'", e);
        }
        return paths;
    }

    private static String readText(Path file) throws IOException {
        return new String(readIfRegular(file), UTF_8).strip();
    }
}
