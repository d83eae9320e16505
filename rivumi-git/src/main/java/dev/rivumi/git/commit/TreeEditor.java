package dev.rivumi.git.commit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.git.repository.GitRepository;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.TreeFormatter;
import org.eclipse.jgit.treewalk.CanonicalTreeParser;

/** A git tree that is being edited. Only the folders on the way to a path are read, and written again. */
final class TreeEditor {
    record Item(FileMode mode, ObjectId id) {
        boolean isFolder() {
            return FileMode.TREE.equals(mode.getBits());
        }

        boolean isSubmodule() {
            return FileMode.GITLINK.equals(mode.getBits());
        }

        boolean isLink() {
            return FileMode.SYMLINK.equals(mode.getBits());
        }
    }

    private final ObjectReader reader;

    // Names hold one byte to a char, since a neighbour's need not be UTF-8.
    private final Map<String, Item> items = new HashMap<>();
    private final Map<String, TreeEditor> opened = new HashMap<>();

    private TreeEditor(ObjectReader reader) {
        this.reader = reader;
    }

    static TreeEditor of(ObjectReader reader, ObjectId tree) throws IOException {
        TreeEditor editor = new TreeEditor(reader);
        for (CanonicalTreeParser at = new CanonicalTreeParser(null, reader, tree); !at.eof(); at.next(1)) {
            byte[] name = new byte[at.getNameLength()];
            at.getName(name, 0);
            editor.items.put(new String(name, ISO_8859_1), new Item(at.getEntryFileMode(), at.getEntryObjectId()));
        }
        return editor;
    }

    /** Returns what is at exactly this path. */
    Optional<Item> find(String path) throws IOException {
        String name = firstName(path);
        Item item = items.get(name);
        if (item == null || !path.contains("/")) {
            return Optional.ofNullable(item);
        }
        return item.isFolder() ? open(name).find(rest(path)) : Optional.empty();
    }

    /** Returns what is at the path, or the file, link or submodule that stands where one of its folders would. */
    Optional<Item> obstacle(String path) throws IOException {
        String name = firstName(path);
        Item item = items.get(name);
        return item != null && item.isFolder() && path.contains("/")
                ? open(name).obstacle(rest(path))
                : Optional.ofNullable(item);
    }

    void put(String path, Item item) throws IOException {
        if (path.contains("/")) {
            open(firstName(path)).put(rest(path), item);
        } else {
            items.put(firstName(path), item);
        }
    }

    /** Removes a file, and the folders that this empties. */
    void remove(String path) throws IOException {
        String name = firstName(path);
        if (path.contains("/")) {
            TreeEditor folder = open(name);
            folder.remove(rest(path));
            if (!folder.items.isEmpty()) {
                return;
            }
        }
        items.remove(name);
        opened.remove(name);
    }

    ObjectId store(GitRepository repository) throws IOException {
        for (Map.Entry<String, TreeEditor> folder : opened.entrySet()) {
            items.put(folder.getKey(), new Item(FileMode.TREE, folder.getValue().store(repository)));
        }
        Map<String, String> inGitsOrder = new TreeMap<>();
        items.forEach((name, item) -> inGitsOrder.put(item.isFolder() ? name + "/" : name, name));
        TreeFormatter tree = new TreeFormatter();
        for (String name : inGitsOrder.values()) {
            Item item = Objects.requireNonNull(items.get(name));
            tree.append(name.getBytes(ISO_8859_1), item.mode(), item.id());
        }
        byte[] bytes = tree.toByteArray();
        return repository.store(Constants.OBJ_TREE, bytes.length, new ByteArrayInputStream(bytes));
    }

    private TreeEditor open(String name) throws IOException {
        TreeEditor folder = opened.get(name);
        if (folder == null) {
            Item existing = items.putIfAbsent(name, new Item(FileMode.TREE, ObjectId.zeroId()));
            folder = existing == null ? new TreeEditor(reader) : of(reader, existing.id());
            opened.put(name, folder);
        }
        return folder;
    }

    private static String firstName(String path) {
        return new String(path.split("/", 2)[0].getBytes(UTF_8), ISO_8859_1);
    }

    private static String rest(String path) {
        return path.substring(path.indexOf('/') + 1);
    }
}
