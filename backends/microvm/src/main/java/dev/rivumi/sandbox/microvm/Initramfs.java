package dev.rivumi.sandbox.microvm;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rivumi.sandbox.guest.Guest;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.Collectors;

/** Adds this build's guest to an image's initramfs. The kernel unpacks archives in turn, so it replaces any other. */
final class Initramfs {
    static final String GUEST = "/rivumi-guest";

    private static final int EXECUTABLE_FILE = 0100555;

    private Initramfs() {}

    static void write(Path base, Path target) throws IOException {
        try (OutputStream out = Files.newOutputStream(target, StandardOpenOption.CREATE_NEW)) {
            pad(out, Files.copy(base, out));
            entry(out, GUEST.substring(1), EXECUTABLE_FILE, Guest.binary("x86_64"));
            entry(out, "TRAILER!!!", 0, new byte[0]);
        }
        // A jailed monitor reads it as another user.
        Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("r--r--r--"));
    }

    /** Writes a member in cpio's "newc" format. */
    private static void entry(OutputStream out, String name, int mode, byte[] content) throws IOException {
        // Inode, mode, user, group, links, time, size, four device numbers, the name's size, checksum.
        int[] fields = {0, mode, 0, 0, 1, 0, content.length, 0, 0, 0, 0, name.length() + 1, 0};
        String header = Arrays.stream(fields)
                .mapToObj(HexFormat.of()::toHexDigits)
                .collect(Collectors.joining("", "070701", name + "\0"));
        out.write(header.getBytes(US_ASCII));
        pad(out, header.length());
        out.write(content);
        pad(out, content.length);
    }

    private static void pad(OutputStream out, long written) throws IOException {
        out.write(new byte[(int) (-written & 3)]);
    }
}
