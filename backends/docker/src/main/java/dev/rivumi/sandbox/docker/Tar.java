package dev.rivumi.sandbox.docker;

import static java.nio.charset.StandardCharsets.US_ASCII;

/** Writes the two tiny archives that the engine is sent. */
final class Tar {
    private static final int BLOCK = 512;
    private static final int CHECKSUM = 148;

    private Tar() {}

    static byte[] empty() {
        return new byte[2 * BLOCK];
    }

    /** Returns an archive of one program, which belongs to root and which nobody may change. */
    static byte[] ofProgram(String name, byte[] content) {
        int blocks = (content.length + BLOCK - 1) / BLOCK;
        byte[] archive = new byte[(1 + blocks + 2) * BLOCK];
        put(archive, 0, name);
        // The mode, user, group, size and time; a blank checksum; the type of a regular file.
        put(
                archive,
                100,
                "0000555\0" + "0000000\0".repeat(2) + octal(content.length, 11) + octal(0, 11) + " ".repeat(8) + "0");
        put(archive, 257, "ustar\0" + "00");
        int sum = 0;
        for (int i = 0; i < BLOCK; i++) {
            sum += archive[i];
        }
        put(archive, CHECKSUM, octal(sum, 6));
        System.arraycopy(content, 0, archive, BLOCK, content.length);
        return archive;
    }

    private static String octal(int value, int digits) {
        String text = Integer.toOctalString(value);
        return "0".repeat(digits - text.length()) + text + "\0";
    }

    private static void put(byte[] archive, int offset, String text) {
        System.arraycopy(text.getBytes(US_ASCII), 0, archive, offset, text.length());
    }
}
