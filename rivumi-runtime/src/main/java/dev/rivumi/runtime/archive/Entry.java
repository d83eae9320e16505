package dev.rivumi.runtime.archive;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;

/**
 * The header of one thing in an archive.
 *
 * @param path absolute, in the sandbox
 * @param size how many bytes of content follow the header
 */
public record Entry(Kind kind, String path, int mode, long size, String linkTarget) {
    /** A longer file is streamed through a command, because the sandbox's file calls hold each file in the heap. */
    static final int MAX_BYTES_IN_HEAP = 8 << 20;

    private static final String END = "END";

    /** What an entry is. */
    public enum Kind {
        FILE,
        LINK,
        /** A folder that writing its contents will make. */
        FOLDER,
        /** A folder that has to be made by itself. */
        BARE_FOLDER
    }

    public boolean isFolder() {
        return kind == Kind.FOLDER || kind == Kind.BARE_FOLDER;
    }

    boolean isLarge() {
        return size > MAX_BYTES_IN_HEAP;
    }

    void writeTo(DataOutput out) throws IOException {
        out.writeUTF(kind.name());
        out.writeUTF(path);
        out.writeShort(mode);
        out.writeLong(size);
        out.writeUTF(linkTarget);
    }

    static void writeEnd(DataOutput out) throws IOException {
        out.writeUTF(END);
    }

    /** Returns nothing at the end of the archive. */
    static Optional<Entry> readFrom(DataInput in) throws IOException {
        String name = in.readUTF();
        if (name.equals(END)) {
            return Optional.empty();
        }
        Kind kind = Arrays.stream(Kind.values())
                .filter(known -> known.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IOException("The archive is damaged."));
        return Optional.of(new Entry(kind, in.readUTF(), in.readShort(), in.readLong(), in.readUTF()));
    }
}
