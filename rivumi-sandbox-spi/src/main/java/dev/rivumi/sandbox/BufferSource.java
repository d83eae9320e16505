package dev.rivumi.sandbox;

import java.io.InputStream;
import java.nio.ByteBuffer;

/** The bytes of a file that is held in memory. */
final class BufferSource implements SandboxFile.Source {
    private final ByteBuffer bytes;

    BufferSource(ByteBuffer bytes) {
        this.bytes = bytes.asReadOnlyBuffer();
    }

    ByteBuffer view() {
        return bytes.slice();
    }

    @Override
    public InputStream open() {
        ByteBuffer rest = view();
        return new InputStream() {
            @Override
            public int read() {
                return rest.hasRemaining() ? Byte.toUnsignedInt(rest.get()) : -1;
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                int count = Math.min(length, rest.remaining());
                rest.get(into, offset, count);
                return count == 0 && length > 0 ? -1 : count;
            }
        };
    }
}
