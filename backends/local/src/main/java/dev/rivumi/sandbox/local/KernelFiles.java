package dev.rivumi.sandbox.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;

/** Files of /proc and /sys, through streams that an interrupt does not close and in an encoding that takes any byte. */
final class KernelFiles {
    private KernelFiles() {}

    /** Returns "" for a file that cannot be read, as when its process has just ended. */
    static String readOrEmpty(Path file) {
        try (InputStream in = new FileInputStream(file.toFile())) {
            return new String(in.readAllBytes(), ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }

    static void write(Path file, Object value) throws IOException {
        try (OutputStream out = new FileOutputStream(file.toFile())) {
            out.write(value.toString().getBytes(ISO_8859_1));
        }
    }
}
