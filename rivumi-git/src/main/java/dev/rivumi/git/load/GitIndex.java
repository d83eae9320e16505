package dev.rivumi.git.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/**
 * Lists the names in git's index, versions 2 to 4.
 *
 * <p>JGit's reader is not used: it writes probe files into the repository and a settings file into the user's home.
 */
final class GitIndex {
    private static final int SIGNATURE = 0x44495243;
    private static final int STAT_BYTES = 40;
    private static final int EXTENDED_FLAG = 0x4000;

    private GitIndex() {}

    static void forEachPath(InputStream index, int hashBytes, Consumer<String> visitor) throws IOException {
        DataInputStream in = new DataInputStream(new BufferedInputStream(index));
        int version = in.readInt() == SIGNATURE ? in.readInt() : 0;
        if (version < 2 || version > 4) {
            throw new IOException("its format is unknown");
        }
        byte[] name = new byte[32 * 1024];
        int length = 0;
        for (int left = in.readInt(); left > 0; left--) {
            in.skipNBytes((long) STAT_BYTES + hashBytes);
            int extraFlags = (in.readUnsignedShort() & EXTENDED_FLAG) != 0 ? 2 : 0;
            in.skipNBytes(extraFlags);
            // Version 4 says how much to cut from the previous name, and gives only the rest.
            length = version == 4 ? length - readOffset(in, length) : 0;
            for (byte b = in.readByte(); b != 0; b = in.readByte()) {
                if (length == name.length) {
                    throw new IOException("it is corrupt");
                }
                name[length++] = b;
            }
            if (version < 4) {
                in.skipNBytes(7 - (STAT_BYTES + hashBytes + 2 + extraFlags + length) % 8);
            }
            visitor.accept(new String(name, 0, length, UTF_8));
        }
    }

    private static int readOffset(DataInputStream in, int most) throws IOException {
        int value = -1;
        int b;
        do {
            b = in.readUnsignedByte();
            value = ((value + 1) << 7) | (b & 0x7F);
            if (value > most) {
                throw new IOException("it is corrupt");
            }
        } while (b >= 0x80);
        return value;
    }
}
