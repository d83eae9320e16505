package dev.rivumi.runtime.trees;

import java.util.zip.CRC32;

/** What POSIX {@code cksum} prints for some bytes. Its CRC is the JDK's with the bits reversed, and a start of zero. */
final class Cksum {
    private static final byte[] REVERSED = new byte[256];

    static {
        for (int value = 0; value < REVERSED.length; value++) {
            REVERSED[value] = (byte) (Integer.reverse(value) >>> 24);
        }
    }

    private final CRC32 crc = new CRC32();
    private long length;

    Cksum() {
        crc.update(new byte[] {-1, -1, -1, -1});
    }

    /** Takes the start of a buffer, and spoils it. */
    void consume(byte[] buffer, int count) {
        for (int i = 0; i < count; i++) {
            buffer[i] = REVERSED[buffer[i] & 0xff];
        }
        crc.update(buffer, 0, count);
        length += count;
    }

    String finish() {
        for (long rest = length; rest > 0; rest >>>= 8) {
            crc.update(REVERSED[(int) (rest & 0xff)]);
        }
        return Integer.toUnsignedString(Integer.reverse((int) crc.getValue())) + " " + length;
    }
}
