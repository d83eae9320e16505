package dev.rivumi.git.repository;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Reads the optional files that steer git, such as its settings and ignore files. */
public final class SmallFiles {
    private static final int MAX_BYTES = 8 << 20;

    private SmallFiles() {}

    /** Returns a file's bytes, or none unless it is a regular file, so that no FIFO is waited on. */
    public static byte[] read(Path file, LinkOption... options) throws IOException {
        try {
            if (!Files.readAttributes(file, BasicFileAttributes.class, options).isRegularFile()) {
                return new byte[0];
            }
        } catch (AccessDeniedException e) {
            throw e;
        } catch (FileSystemException missing) {
            return new byte[0];
        }
        try (InputStream in = Files.newInputStream(file, options)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new IOException(file + " is larger than 8 MiB");
            }
            return bytes;
        }
    }

    static String text(Path file) throws IOException {
        return new String(read(file), UTF_8);
    }
}
