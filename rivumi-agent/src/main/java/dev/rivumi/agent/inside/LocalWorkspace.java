package dev.rivumi.agent.inside;

import static dev.rivumi.agent.tool.Workspace.parent;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.rivumi.agent.tool.ToolException;
import dev.rivumi.agent.tool.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * The workspace as the agent's own process sees it. That process holds the token, so a link must never lead it to
 * {@code /proc/self}: each name is opened relative to its open folder, without following links, which no race can defeat.
 */
final class LocalWorkspace implements Workspace {
    private final Path root;
    private final IsolatedProcesses processes;
    private final IgnoredPaths ignored;

    LocalWorkspace(Path root, IsolatedProcesses processes, IgnoredPaths ignored) {
        this.root = root;
        this.processes = processes;
        this.ignored = ignored;
    }

    @Override
    public List<Entry> list(String folder, Predicate<String> enter, int maxEntries) throws ToolException {
        List<Entry> entries = new ArrayList<>();
        try (SecureDirectoryStream<Path> stream = open(folder, false)) {
            collect(stream, "", enter, maxEntries, entries);
        } catch (IOException | DirectoryIteratorException e) {
            throw failure(folder, e);
        }
        return entries;
    }

    @Override
    public void read(List<String> paths, int maxBytesEach, BiConsumer<String, byte[]> consumer) throws ToolException {
        for (String path : paths) {
            try (SecureDirectoryStream<Path> folder = open(parent(path), false);
                    InputStream in = Channels.newInputStream(
                            folder.newByteChannel(fileName(folder, path), Set.of(READ, NOFOLLOW_LINKS)))) {
                byte[] content = in.readNBytes(maxBytesEach + 1);
                if (content.length > maxBytesEach) {
                    throw ToolException.tooLarge(path, maxBytesEach);
                }
                consumer.accept(path, content);
            } catch (IOException e) {
                throw failure(path, e);
            }
        }
    }

    @Override
    public void write(String path, byte[] content) throws ToolException {
        try (SecureDirectoryStream<Path> folder = open(parent(path), true);
                OutputStream out = Channels.newOutputStream(folder.newByteChannel(
                        fileName(folder, path), Set.of(WRITE, CREATE, TRUNCATE_EXISTING, NOFOLLOW_LINKS)))) {
            out.write(content);
        } catch (IOException e) {
            throw failure(path, e);
        }
    }

    @Override
    public boolean keeps(String path) {
        return !ignored.contains(path);
    }

    @Override
    public OptionalInt run(List<String> argv, Duration timeout, OutputStream output) throws ToolException {
        return processes.run(argv, timeout, output);
    }

    @Override
    public BackgroundProcess start(List<String> argv, OutputStream output) throws ToolException {
        return processes.start(argv, output);
    }

    @SuppressWarnings("StreamResourceLeak") // Every caller closes it.
    private SecureDirectoryStream<Path> open(String folder, boolean create) throws IOException, ToolException {
        if (folder.isEmpty()) {
            return (SecureDirectoryStream<Path>) Files.newDirectoryStream(root);
        }
        Path name = Path.of(folder).getFileName();
        try (SecureDirectoryStream<Path> parent = open(parent(folder), create)) {
            Optional<BasicFileAttributes> found = attributes(parent, name);
            if (found.isEmpty() && create) {
                Files.createDirectory(root.resolve(folder));
            } else if (found.isPresent() && !found.get().isDirectory()) {
                throw ToolException.notPlain(folder, "folder");
            }
            return parent.newDirectoryStream(name, NOFOLLOW_LINKS);
        }
    }

    /** Refuses all but a regular file or none, since opening a FIFO would wait for ever. */
    private static Path fileName(SecureDirectoryStream<Path> folder, String path) throws IOException, ToolException {
        Path name = Path.of(path).getFileName();
        if (!attributes(folder, name).map(BasicFileAttributes::isRegularFile).orElse(true)) {
            throw ToolException.notPlain(path, "regular file");
        }
        return name;
    }

    private static void collect(
            SecureDirectoryStream<Path> folder,
            String prefix,
            Predicate<String> enter,
            int maxEntries,
            List<Entry> into)
            throws IOException, ToolException {
        for (Path child : folder) {
            Path name = child.getFileName();
            BasicFileAttributes found = attributes(folder, name).orElse(null);
            if (found == null) {
                continue; // A background command has just removed it.
            }
            if (into.size() == maxEntries) {
                throw ToolException.tooMany(maxEntries);
            }
            String path = prefix + name;
            into.add(new Entry(path, type(found), found.size()));
            if (found.isDirectory() && enter.test(path)) {
                try (SecureDirectoryStream<Path> inner = folder.newDirectoryStream(name, NOFOLLOW_LINKS)) {
                    collect(inner, path + "/", enter, maxEntries, into);
                } catch (AccessDeniedException | NoSuchFileException e) {
                    // One closed or removed folder should not hide the others.
                }
            }
        }
    }

    private static Optional<BasicFileAttributes> attributes(SecureDirectoryStream<Path> folder, Path name)
            throws IOException {
        try {
            return Optional.of(folder.getFileAttributeView(name, BasicFileAttributeView.class, NOFOLLOW_LINKS)
                    .readAttributes());
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    private static Type type(BasicFileAttributes attributes) {
        if (attributes.isRegularFile()) {
            return Type.FILE;
        } else if (attributes.isDirectory()) {
            return Type.FOLDER;
        }
        return attributes.isSymbolicLink() ? Type.LINK : Type.SPECIAL;
    }

    private static ToolException failure(String path, Exception cause) {
        if (cause instanceof NoSuchFileException) {
            return ToolException.notFound(path);
        }
        return new ToolException("Cannot use '" + path + "': "
                + (cause instanceof AccessDeniedException ? "permission denied." : cause.getMessage()));
    }
}
