package dev.rivumi.core.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Neighbouring entries of a tree, about 128. Their own paths decide where a page ends, so an edit changes one page and
 * not all that follow. Stores keep pages, so the encoding never changes.
 */
public record Page(List<Entry> entries, Digest digest) {
    private static final int AVERAGE_ENTRIES_LOG2 = 7;
    private static final int MAX_ENTRIES = 1_024;
    private static final int GOLDEN_RATIO = 0x9E3779B9;
    private static final int FIXED_BYTES = 3 * Integer.BYTES + Long.BYTES + Digest.BYTES;

    static List<Page> split(List<Entry> entries) {
        List<Page> pages = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= entries.size(); end++) {
            if (end == entries.size() || end - start == MAX_ENTRIES || endsPage(entries.get(end - 1))) {
                List<Entry> run = entries.subList(start, end);
                pages.add(new Page(run, Digest.of(encode(run))));
                start = end;
            }
        }
        return List.copyOf(pages);
    }

    /** Reads what {@link #encode()} wrote, given a way to find content by its digest and size. */
    public static List<Entry> decode(byte[] page, BiFunction<Digest, Long, Content> contents) {
        List<Entry> entries = new ArrayList<>();
        for (ByteBuffer in = ByteBuffer.wrap(page); in.hasRemaining(); ) {
            String path = readText(in);
            int mode = in.getInt();
            long size = in.getLong();
            Digest digest = Digest.read(in);
            entries.add(new Entry(path, mode, size == 0 ? Content.EMPTY : contents.apply(digest, size), readText(in)));
        }
        return entries;
    }

    /** Returns the bytes that its digest is of. */
    public byte[] encode() {
        return encode(entries);
    }

    private static boolean endsPage(Entry entry) {
        return (entry.path().hashCode() * GOLDEN_RATIO) >>> (Integer.SIZE - AVERAGE_ENTRIES_LOG2) == 0;
    }

    private static byte[] encode(List<Entry> entries) {
        int room = 0;
        for (Entry entry : entries) {
            room += FIXED_BYTES
                    + 3 * (entry.path().length() + entry.linkTarget().length());
        }
        ByteBuffer out = ByteBuffer.allocate(room);
        for (Entry entry : entries) {
            writeText(out, entry.path());
            entry.content().digest().write(out.putInt(entry.mode()).putLong(entry.size()));
            writeText(out, entry.linkTarget());
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    private static void writeText(ByteBuffer out, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        out.putInt(bytes.length).put(bytes);
    }

    private static String readText(ByteBuffer in) {
        int length = in.getInt();
        String text = length == 0 ? "" : new String(in.array(), in.arrayOffset() + in.position(), length, UTF_8);
        in.position(in.position() + length);
        return text;
    }
}
