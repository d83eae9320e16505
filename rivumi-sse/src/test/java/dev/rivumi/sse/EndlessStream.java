package dev.rivumi.sse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;

/** A head, and then a tail repeated for ever. */
final class EndlessStream extends InputStream {
    private final byte[] head;
    private final byte[] tail;
    private long position;

    EndlessStream(String head, String tail) {
        this.head = head.getBytes(UTF_8);
        this.tail = tail.repeat(1 + 4096 / tail.length()).getBytes(UTF_8);
    }

    long position() {
        return position;
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        read(one, 0, 1);
        return one[0] & 0xFF;
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        byte[] source = position < head.length ? head : tail;
        int from = (int) (position < head.length ? position : (position - head.length) % tail.length);
        int count = Math.min(length, source.length - from);
        System.arraycopy(source, from, target, offset, count);
        position += count;
        return count;
    }
}
