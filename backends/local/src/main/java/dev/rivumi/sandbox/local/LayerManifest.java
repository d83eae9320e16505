package dev.rivumi.sandbox.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.sandbox.Layer;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.internal.SandboxTexts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** What a layer's folder on the host holds, checked to be a tree. It keeps no content. Immutable once made. */
final class LayerManifest {
    static final LayerManifest EMPTY = new LayerManifest("", 0);

    private static final int TYPE = 0170000;
    private static final int FILE = 0100000;
    private static final int LINK = 0120000;
    private static final int FOLDER = 0040000;
    private static final int PERMISSIONS = 0777;
    private static final int IMPLIED_MODE = 0755;
    private static final int MAX_PATH_BYTES = 4095;
    private static final int MAX_NAME_BYTES = 255;
    private static final int MAX_REDIRECT_BYTES = 256;
    private static final long BLOCK_BYTES = 4096;

    /**
     * A file or a link.
     *
     * @param content a file's content key, or a link's target
     * @param index its place in the layer's list
     */
    record Item(String path, boolean isLink, int mode, long size, Object content, int index) {
        boolean holdsSameAs(Item other) {
            return isLink == other.isLink
                    && mode == other.mode
                    && size == other.size
                    && Objects.equals(content, other.content);
        }

        long diskBytes() {
            return (size / BLOCK_BYTES + 1) * BLOCK_BYTES;
        }
    }

    private final String root;
    private final List<Item> items;
    private final NavigableMap<String, Integer> folders = new TreeMap<>();
    private String lastFolder = "";
    private long diskBytes;

    private LayerManifest(String root, int capacity) {
        this.root = root;
        this.items = new ArrayList<>(capacity);
    }

    /**
     * Reads a layer's entries, leaving out those that a mount would hide.
     *
     * @param mountTargets the absolute paths of the sandbox's mounts
     * @throws SandboxException {@code BAD_PATH} if they are no tree, or a file or link is in the way of a mount
     */
    static LayerManifest of(Layer layer, List<String> mountTargets) {
        List<String> mounted = mountTargets.stream()
                .filter(target -> target.startsWith(layer.folder() + "/"))
                .map(target -> target.substring(layer.folder().length() + 1))
                .toList();
        LayerManifest manifest =
                new LayerManifest(layer.folder(), layer.entries().size());
        String previous = "";
        int index = 0;
        for (Layer.Entry entry : layer.entries()) {
            String path = entry.path();
            if (path.compareTo(previous) <= 0) {
                throw manifest.refusal(path, "a layer's paths must be distinct and sorted");
            }
            if (mounted.isEmpty() || mounted.stream().noneMatch(target -> (path + "/").startsWith(target + "/"))) {
                manifest.add(path, entry, index);
            }
            previous = path;
            index++;
        }
        // Bubblewrap makes a mount point while it still sees the host, and would follow a link there.
        mounted.forEach(manifest::addParents);
        return manifest;
    }

    /** Returns the files and links, sorted by path. */
    List<Item> items() {
        return Collections.unmodifiableList(items);
    }

    /** Returns the mode of every folder, parents first. */
    NavigableMap<String, Integer> folders() {
        return Collections.unmodifiableNavigableMap(folders);
    }

    /** Returns the room that it takes on the host, a little overestimated. */
    long diskBytes() {
        return diskBytes + folders.size() * BLOCK_BYTES;
    }

    /** Returns the files and links that the other lacks or holds differently, sorted by path. */
    List<Item> itemsNotIn(LayerManifest other) {
        List<Item> missing = new ArrayList<>();
        int next = 0;
        for (Item item : items) {
            int order = 1;
            while (next < other.items.size()
                    && (order = compare(item.path(), other.items.get(next).path())) > 0) {
                next++;
            }
            if (order != 0 || !item.holdsSameAs(other.items.get(next++))) {
                missing.add(item);
            }
        }
        return missing;
    }

    /** Returns whether its owner can reach every file without changing a mode, which a mounted layer must not see. */
    boolean isSearchable() {
        return folders.values().stream().allMatch(mode -> (mode & 0100) != 0);
    }

    /** Returns whether every folder's path fits in the record that an overlay keeps of a renamed one. */
    boolean isRedirectable() {
        return folders.keySet().stream().allMatch(folder -> fits("/" + folder, MAX_REDIRECT_BYTES));
    }

    /** Two layers of one project mostly share their strings, which {@code equals} sees at once. */
    private static int compare(String path, String other) {
        return path.equals(other) ? 0 : path.compareTo(other);
    }

    private void add(String path, Layer.Entry entry, int index) {
        if (!fits(path, MAX_PATH_BYTES - root.length() - 1)) {
            throw refusal(path, "a path must be Unicode text without NUL, of up to " + MAX_PATH_BYTES + " bytes");
        }
        checkName(path);
        addParents(path);
        int mode = entry.mode() & PERMISSIONS;
        switch (entry.mode() & TYPE) {
            case FOLDER -> folders.put(path, mode);
            case FILE -> add(new Item(path, false, mode, entry.size(), entry.contentKey(), index));
            case LINK -> {
                String target = entry.linkTarget();
                if (target.isEmpty() || !fits(target, MAX_PATH_BYTES)) {
                    throw refusal(path, "no link can have its target");
                }
                add(new Item(path, true, PERMISSIONS, 0, target, index));
            }
            default -> throw refusal(path, "it is not a file, a link or a folder");
        }
    }

    private void add(Item item) {
        items.add(item);
        diskBytes += item.diskBytes();
    }

    private void addParents(String path) {
        int end = path.lastIndexOf('/');
        if (end < 0 || (end > 0 && end == lastFolder.length() && path.startsWith(lastFolder))) {
            return;
        }
        lastFolder = path.substring(0, end);
        for (; end >= 0 && !folders.containsKey(path.substring(0, end)); end = path.lastIndexOf('/', end - 1)) {
            String folder = path.substring(0, end);
            checkName(folder);
            Item probe = new Item(folder, false, 0, 0, "", 0);
            if (Collections.binarySearch(items, probe, Comparator.comparing(Item::path)) >= 0) {
                throw refusal(path, "a part of it is a link or a file, not a folder");
            }
            folders.put(folder, IMPLIED_MODE);
        }
    }

    private void checkName(String path) {
        String name = path.substring(path.lastIndexOf('/') + 1);
        boolean tooLong = name.length() > MAX_NAME_BYTES / 3 && !fits(name, MAX_NAME_BYTES);
        if (name.isEmpty() || name.equals(".") || name.equals("..") || tooLong) {
            throw refusal(path, "a name must not be empty, '.', '..' or over " + MAX_NAME_BYTES + " bytes");
        }
    }

    /** Returns whether a C string in UTF-8 carries the text exactly, in so many bytes. */
    private static boolean fits(String text, int maxBytes) {
        byte[] bytes = text.getBytes(UTF_8);
        // Half a surrogate pair is encoded as a question mark.
        return bytes.length <= maxBytes && text.indexOf('\0') < 0 && new String(bytes, UTF_8).equals(text);
    }

    private SandboxException refusal(String path, String why) {
        return new SandboxException(
                SandboxException.Kind.BAD_PATH,
                "Cannot lay out '" + root + "/" + SandboxTexts.printable(path) + "': " + why + ".");
    }
}
