package dev.rivumi.sandbox;

import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * The files that a sandbox's workspace or home starts with, for a provider that {@link SandboxProvider#canCopyOnWrite}.
 * Commands may change them as any other files. Only their changes count towards {@link SandboxSpec#diskBytes()}, and no
 * other sandbox sees those. Immutable, as long as its list is.
 */
public final class Layer {
    /** A file, link or folder. It may come from a hostile sandbox, so a backend lays it out following no link. */
    public interface Entry {
        /** Returns its path from the layer's folder. */
        String path();

        /** Returns its permission bits plus its type: 0100000 for a file, 0120000 for a link, 040000 for a folder. */
        int mode();

        /** Returns the length of a file in bytes. */
        long size();

        /** Returns what a link points to. */
        String linkTarget();

        /** Returns a small value, such as a digest, that equals another file's only if their bytes are equal. */
        Object contentKey();

        /** Opens a new stream of a file's bytes. The caller closes it. */
        InputStream open() throws IOException;
    }

    private final String owner;
    private final String folder;
    private final List<Entry> entries;

    private Layer(String owner, String folder, List<? extends Entry> entries) {
        this.owner = Objects.requireNonNull(owner, "owner");
        this.folder = folder;
        this.entries = Collections.unmodifiableList(entries);
    }

    /**
     * Returns a layer.
     *
     * @param owner whose files these are. A backend shares nothing between the layers of different owners.
     * @param folder {@link Sandbox#WORKSPACE} or {@link Sandbox#HOME}
     * @param entries sorted by {@link String#compareTo} of their paths. Folders are implied, and need listing only if
     *     they are empty or their mode is not 0755. The list may be a lazy view. It is not copied, so leave it be.
     */
    public static Layer of(String owner, String folder, List<? extends Entry> entries) {
        if (!folder.equals(Sandbox.WORKSPACE) && !folder.equals(Sandbox.HOME)) {
            throw new IllegalArgumentException(
                    "A layer's folder is " + Sandbox.WORKSPACE + " or " + Sandbox.HOME + ".");
        }
        return new Layer(owner, folder, entries);
    }

    /** Returns whose files these are. */
    public String owner() {
        return owner;
    }

    /** Returns the folder of the sandbox that it fills. */
    public String folder() {
        return folder;
    }

    /** Returns its entries, sorted by path. */
    public List<Entry> entries() {
        return entries;
    }

    @Override
    public String toString() {
        return "Layer[" + folder + ", " + entries.size() + " entries]";
    }
}
