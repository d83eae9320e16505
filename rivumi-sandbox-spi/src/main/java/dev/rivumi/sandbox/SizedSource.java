package dev.rivumi.sandbox;

import dev.rivumi.sandbox.internal.ByteStreams;
import dev.rivumi.sandbox.internal.SandboxTexts;
import java.io.IOException;
import java.io.InputStream;

/** Bytes of a stated number. It looks for the end before it gives the last byte, so a wrong file is never complete. */
final class SizedSource implements ByteStreams.Source {
    private final InputStream in;
    private final String path;
    private final long size;
    private long position;

    SizedSource(InputStream in, String path, long size) {
        this.in = in;
        this.path = path;
        this.size = size;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {

        int count = position == size ? -1 : in.read(into, offset, (int) Math.min(length, size - position));
        position += Math.max(count, 0);
        if (position == size ? in.read() >= 0 : count < 0) {
            throw new IOException("The source of '" + SandboxTexts.printable(path) + "' does not hold the " + size
                    + " bytes stated.");
        }
        return count;
    }
}
