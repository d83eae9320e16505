package dev.rivumi.git.repository;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.git.repository.GitIndex.Tracked;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import org.eclipse.jgit.lib.ObjectId;

/** Reads git's index, versions 2 to 4. JGit's reader refuses a split or sparse one, and one with SHA-256. */
final class IndexReader {
    private static final long MAX_BYTES = 256L << 20;
    private static final int MAX_PATH_BYTES = 32 << 10;
    private static final int BYTES_BEFORE_MODE = 24;
    private static final int BYTES_AFTER_MODE = 12;
    private static final int ASSUME_UNCHANGED = 0x8000;
    private static final int EXTENDED = 0x4000;
    private static final int SKIP_WORK_TREE = 0x4000;

    private final ByteBuffer in;
    private final int hashBytes;
    private final byte[] name = new byte[MAX_PATH_BYTES];
    private int nameLength;

    private IndexReader(byte[] bytes, int hashBytes) {
        this.in = ByteBuffer.wrap(bytes);
        this.hashBytes = hashBytes;
    }

    static GitIndex read(Path file, int hashBytes) throws IOException {
        return Files.isRegularFile(file) ? parse(bytesOf(file), file, hashBytes) : GitIndex.EMPTY;
    }

    static GitIndex parse(byte[] bytes, Path file, int hashBytes) throws IOException {
        try {
            IndexReader index = new IndexReader(bytes, hashBytes);
            return new GitIndex(index.withExtensions(index.entries(), file));
        } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException e) {
            throw new IOException("git's index " + file + " is corrupt or of an unknown format; try 'git status'", e);
        }
    }

    private static byte[] bytesOf(Path file) throws IOException {
        if (!Files.isRegularFile(file) || Files.size(file) > MAX_BYTES) {
            throw new IOException("git's index " + file + " is missing or larger than 256 MiB; try 'git status'");
        }
        return Files.readAllBytes(file);
    }

    private List<Tracked> entries() {
        int version = signature().equals("DIRC") ? in.getInt() : 0;
        require(version >= 2 && version <= 4);
        List<Tracked> entries = new ArrayList<>();
        long pathBytes = 0;
        for (int left = in.getInt(); left > 0; left--) {
            entries.add(entry(version));
            pathBytes += nameLength;
            require(pathBytes <= MAX_BYTES);
        }
        return entries;
    }

    private Tracked entry(int version) {
        int start = in.position();
        int mode = skip(BYTES_BEFORE_MODE).getInt();
        ObjectId id = ObjectId.fromRaw(in.array(), skip(BYTES_AFTER_MODE).position());
        int flags = skip(hashBytes).getShort();
        boolean skipWorkTree = (flags & EXTENDED) != 0 && (in.getShort() & SKIP_WORK_TREE) != 0;
        // Version 4 says how much to cut from the previous name, and gives only the rest.
        nameLength = version == 4 ? nameLength - varyingNumber() : 0;
        for (byte b = in.get(); b != 0; b = in.get()) {
            name[nameLength++] = b;
        }
        if (version < 4) {
            skip((start - in.position()) & 7);
        }
        return new Tracked(
                new String(name, 0, nameLength, UTF_8), mode, id, skipWorkTree, (flags & ASSUME_UNCHANGED) != 0);
    }

    private int varyingNumber() {
        int value = -1;
        byte b;
        do {
            b = in.get();
            value = ((value + 1) << 7) | (b & 0x7F);
            require(value <= nameLength);
        } while (b < 0);
        return value;
    }

    private List<Tracked> withExtensions(List<Tracked> entries, Path file) throws IOException {
        while (in.remaining() > hashBytes) {
            String extension = signature();
            int size = in.getInt();
            if (extension.equals("link")) {
                return withSharedIndex(entries, file);
            }
            // An extension in lower case changes what the entries mean.
            require(size >= 0 && (Character.isUpperCase(extension.charAt(0)) || extension.equals("sdir")));
            skip(size);
        }
        return entries;
    }

    /** A split index marks the entries of a shared one to delete and to replace. Its first entries replace those. */
    private List<Tracked> withSharedIndex(List<Tracked> own, Path file) throws IOException {
        String id = HexFormat.of().formatHex(bytes(hashBytes));
        if (id.matches("0+")) {
            return own;
        }
        List<Tracked> shared = new IndexReader(bytesOf(file.resolveSibling("sharedindex." + id)), hashBytes).entries();
        BitSet deleted = bitmap(shared.size());
        BitSet replaced = bitmap(shared.size());
        List<Tracked> merged = new ArrayList<>();
        int used = 0;
        for (int i = 0; i < shared.size(); i++) {
            Tracked entry = replaced.get(i) ? own.get(used++) : shared.get(i);
            if (!deleted.get(i)) {
                merged.add(new Tracked(
                        shared.get(i).path(), entry.mode(), entry.id(), entry.skipWorkTree(), entry.assumeUnchanged()));
            }
        }
        merged.addAll(own.subList(used, own.size()));
        return merged;
    }

    /** Reads an EWAH bitmap: each marker word gives a run of equal words, and the number of plain words after it. */
    private BitSet bitmap(int bits) {
        long[] words = new long[bits / Long.SIZE + 1];
        int filled = 0;
        for (int left = skip(Integer.BYTES).getInt(); left > 0; left--) {
            long marker = in.getLong();
            for (long run = (marker >>> 1) & 0xFFFFFFFFL; run > 0; run--) {
                words[filled++] = -(marker & 1);
            }
            for (long plain = marker >>> 33; plain > 0; plain--, left--) {
                words[filled++] = in.getLong();
            }
        }
        skip(Integer.BYTES);
        return BitSet.valueOf(words);
    }

    private String signature() {
        return new String(bytes(4), US_ASCII);
    }

    private byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        in.get(bytes);
        return bytes;
    }

    private ByteBuffer skip(int count) {
        return in.position(in.position() + count);
    }

    private static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw new IllegalArgumentException();
        }
    }
}
