package dev.rivumi.sandbox.microvm;

import dev.rivumi.sandbox.SandboxException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;

/** A folder that scripts/microvm-image made. */
final class VmImage {
    static final String REMEDY =
            "Run scripts/microvm-image, and name the folder that it prints in the 'image' setting.";

    private final Path folder;
    private Map<String, Object> hashed = Map.of();
    private String digest = "";

    VmImage(Path folder) {
        this.folder = folder;
    }

    Path kernel() {
        return part("vmlinux");
    }

    Path initramfs() {
        return part("initramfs");
    }

    Path disk() {
        return part("root.ext4");
    }

    /** Returns the root disk's digest. The disk is read again only when it has changed. */
    synchronized String digest() throws IOException {
        Map<String, Object> stamp = Files.readAttributes(disk(), "unix:dev,ino,size,lastModifiedTime");
        if (!stamp.equals(hashed)) {
            MessageDigest sha256 = sha256();
            try (InputStream in = Files.newInputStream(disk())) {
                in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), sha256));
            }
            digest = "sha256:" + HexFormat.of().formatHex(sha256.digest());
            hashed = stamp;
        }
        return digest;
    }

    private Path part(String name) {
        Path file = folder.resolve(name);
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw SandboxException.unavailable("The image " + folder + " has no readable " + name + ".", REMEDY);
        }
        return file;
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256.", e);
        }
    }
}
