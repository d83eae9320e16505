package dev.rivumi.testkit.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxFile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The files of a {@link FakeSandbox}, for its programs to change and for a test to inspect, even after the sandbox has
 * ended. Paths and failures are those of {@link Sandbox}: no link is followed. Thread-safe.
 */
public final class FakeFiles {
    private static final List<String> WRITABLE = List.of(Sandbox.WORKSPACE, Sandbox.HOME, Sandbox.SECRETS, "/tmp");
    private static final Node FOLDER = new Node(FileInfo.Type.FOLDER, new byte[0], 0755, "");

    @SuppressWarnings("ArrayRecordComponent") // Private, never compared, and copied on the way in and out.
    private record Node(FileInfo.Type type, byte[] content, int mode, String linkTarget) {}

    private final NavigableMap<String, Node> nodes = new TreeMap<>();
    private final Map<String, Long> bytesUsed = new HashMap<>();
    private final long diskBytes;

    FakeFiles(long diskBytes) {
        this.diskBytes = diskBytes;
        for (String folder : WRITABLE) {
            parentsOf(folder + "/").forEach(path -> nodes.put(path, FOLDER));
        }
    }

    /** Writes a text file, creating its folders. A file that is there keeps its mode. */
    public synchronized void write(String path, String text) {
        Node old = nodes.get(absolute(path));
        SandboxFile file = SandboxFile.of(path, text);
        write(old != null && old.type() == FileInfo.Type.FILE ? file.withMode(old.mode()) : file);
    }

    /** Writes a file or a link, creating its folders and replacing what is there. */
    public synchronized void write(SandboxFile file) {
        ByteBuffer buffer = file.content();
        byte[] content = new byte[buffer.remaining()];
        buffer.get(content);
        FileInfo.Type type = file.linkTarget().isPresent() ? FileInfo.Type.LINK : FileInfo.Type.FILE;
        put(file.path(), new Node(type, content, file.mode(), file.linkTarget().orElse("")));
    }

    /** Makes a folder, and those above it. One that is there is left so. */
    public synchronized void makeFolder(String path) {
        if (exists(path)) {
            find(path, FileInfo.Type.FOLDER);
        } else {
            put(path, FOLDER);
        }
    }

    synchronized void setMode(String path, int mode) {
        requireNoLinkOrFileAbove(path);
        Node node = nodes.get(absolute(path));
        if (node == null) {
            throw new SandboxException(Kind.NOT_FOUND, path + " does not exist.");
        }
        nodes.put(absolute(path), new Node(node.type(), node.content(), mode, node.linkTarget()));
    }

    /** Makes a FIFO, as a hostile agent might. */
    public synchronized void makeFifo(String path) {
        put(path, new Node(FileInfo.Type.SPECIAL, new byte[0], 0644, ""));
    }

    /** Deletes a file, or a folder with all that it holds. A missing path is left so. */
    public synchronized void delete(String path) {
        String absolute = absolute(path);
        String disk = diskOf(absolute);
        List<String> doomed = new ArrayList<>(below(absolute).keySet());
        doomed.add(absolute);
        for (String each : doomed) {
            Node node = nodes.remove(each);
            if (node != null) {
                bytesUsed.merge(disk, (long) -node.content().length, Long::sum);
            }
        }
    }

    /** Returns whether anything has this path. */
    public synchronized boolean exists(String path) {
        return nodes.containsKey(absolute(path));
    }

    /** Returns the bytes of a regular file. */
    public synchronized byte[] bytes(String path) {
        return find(path, FileInfo.Type.FILE).content().clone();
    }

    /** Returns a regular file as UTF-8 text. */
    public String text(String path) {
        return new String(bytes(path), UTF_8);
    }

    /** Lists all that is below a folder, parents first. */
    synchronized List<FileInfo> list(String folder) {
        find(folder, FileInfo.Type.FOLDER);
        String absolute = absolute(folder);
        List<FileInfo> entries = new ArrayList<>();
        below(absolute)
                .forEach((path, node) -> entries.add(FileInfo.of(
                        path.substring(absolute.length() + 1),
                        node.type(),
                        node.content().length,
                        node.mode(),
                        node.linkTarget())));
        return entries;
    }

    private void put(String path, Node node) {
        String absolute = absolute(path);
        String disk = diskOf(absolute);
        requireNoLinkOrFileAbove(path);
        Node old = nodes.get(absolute);
        if (old != null && old.type() == FileInfo.Type.FOLDER) {
            throw new SandboxException(Kind.BAD_PATH, "Cannot write " + path + ": it is a folder.");
        }
        long used = bytesUsed.getOrDefault(disk, 0L) + node.content().length - (old == null ? 0 : old.content().length);
        if (used > diskBytes) {
            throw new SandboxException(Kind.LIMIT_EXCEEDED, "Cannot write " + path + ": " + disk + " is full.");
        }
        bytesUsed.put(disk, used);
        parentsOf(absolute).forEach(parent -> nodes.putIfAbsent(parent, FOLDER));
        nodes.put(absolute, node);
    }

    private Node find(String path, FileInfo.Type type) {
        requireNoLinkOrFileAbove(path);
        String absolute = absolute(path);
        Node node = absolute.isEmpty() ? FOLDER : nodes.get(absolute);
        if (node == null) {
            throw new SandboxException(Kind.NOT_FOUND, path + " does not exist.");
        }
        if (node.type() != type) {
            throw new SandboxException(
                    Kind.BAD_PATH, path + " is not a " + (type == FileInfo.Type.FILE ? "regular file." : "folder."));
        }
        return node;
    }

    private void requireNoLinkOrFileAbove(String path) {
        for (String parent : parentsOf(absolute(path))) {
            if (nodes.getOrDefault(parent, FOLDER).type() != FileInfo.Type.FOLDER) {
                throw new SandboxException(Kind.BAD_PATH, path + " leads through " + parent + ", which is no folder.");
            }
        }
    }

    private Map<String, Node> below(String absolute) {
        // '0' is the character after '/'.
        return nodes.subMap(absolute + "/", absolute + "0");
    }

    private static String diskOf(String absolute) {
        return WRITABLE.stream()
                .filter(folder -> absolute.startsWith(folder + "/"))
                .findFirst()
                .orElseThrow(() -> new SandboxException(
                        Kind.BAD_PATH, "Cannot change " + absolute + ". Use a path below one of " + WRITABLE + "."));
    }

    private static List<String> parentsOf(String absolute) {
        List<String> parents = new ArrayList<>();
        for (int slash = absolute.indexOf('/', 1); slash > 0; slash = absolute.indexOf('/', slash + 1)) {
            parents.add(absolute.substring(0, slash));
        }
        return parents;
    }

    /** Returns the path in the form of the map's keys, in which the root is empty. */
    private static String absolute(String path) {
        List<String> names =
                Arrays.asList((path.startsWith("/") ? path : Sandbox.WORKSPACE + "/" + path).split("/", -1));
        if (names.contains("..") || path.indexOf('\0') >= 0) {
            throw new SandboxException(Kind.BAD_PATH, "The path " + path + " must not hold '..' or NUL.");
        }
        return names.stream()
                .filter(name -> !name.isEmpty() && !name.equals("."))
                .map(name -> "/" + name)
                .collect(Collectors.joining());
    }
}
