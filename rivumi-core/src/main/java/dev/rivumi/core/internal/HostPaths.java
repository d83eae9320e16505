package dev.rivumi.core.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.FileSystems;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Names host files in UTF-8 under any locale.
 *
 * <p>On Unix the JVM converts between strings and names in the locale's encoding, which under {@code LANG=C} loses
 * all but ASCII. A file URI spells out a name's bytes instead, in both directions.
 */
public final class HostPaths {
    private HostPaths() {}

    /** Returns the file at a path that has passed {@link PathRules}, below an absolute folder. */
    public static Path resolve(Path folder, String path) throws IOException {
        try {
            Path file = isAscii(path) || !namesAreBytes(folder) ? folder.resolve(path) : folder.resolve(byBytes(path));
            // On Windows a name such as C:x is not a plain step down.
            if (file.startsWith(folder) && file.getNameCount() == folder.getNameCount() + path.split("/", -1).length) {
                return file;
            }
            throw new InvalidPathException(path, "not a plain relative path");
        } catch (InvalidPathException e) {
            throw impossible(path, e);
        }
    }

    /** Returns the file at any path, which may be absolute or lead out of the folder. */
    public static Path locate(Path folder, String path) throws IOException {
        try {
            return isAscii(path) || !namesAreBytes(folder)
                    ? folder.resolve(path)
                    : folder.resolve(path.startsWith("/") ? "/" : "").resolve(byBytes(path.replaceFirst("^/+", "")));
        } catch (IllegalArgumentException e) {
            throw impossible(path, e);
        }
    }

    /** Returns the target for a link, with the final {@code /} that parsing it as a path would drop. */
    public static Path linkTarget(Path link, String target) {
        if (!namesAreBytes(link) || (isAscii(target) && !target.endsWith("/")) || target.matches("/+")) {
            return link.getFileSystem().getPath(target);
        }
        String spelled = HexFormat.of()
                .withPrefix("%")
                .formatHex(target.replaceFirst("^/+", "").getBytes(UTF_8));
        Path absolute = Path.of(URI.create("file:///" + spelled));
        return target.startsWith("/") ? absolute : absolute.subpath(0, absolute.getNameCount());
    }

    /** Returns the bytes of a name or a link's target, with {@code /} between its parts. */
    public static byte[] bytesOf(Path path) {
        String text = path.toString();
        if (isAscii(text) || !namesAreBytes(path)) {
            return text.replace(path.getFileSystem().getSeparator(), "/").getBytes(UTF_8);
        }
        String spelled = Path.of("/").resolve(path).toUri().getRawPath().replace("+", "%2B");
        String trimmed =
                spelled.substring(path.isAbsolute() ? 0 : 1, spelled.length() - (spelled.endsWith("/") ? 1 : 0));
        return URLDecoder.decode(trimmed + (text.endsWith("/") ? "/" : ""), ISO_8859_1)
                .getBytes(ISO_8859_1);
    }

    /** Returns the same as text, with U+FFFD for what is not UTF-8. */
    public static String textOf(Path path) {
        return new String(bytesOf(path), UTF_8);
    }

    private static Path byBytes(String path) {
        String spelled = HexFormat.of().withPrefix("%").formatHex(path.getBytes(UTF_8));
        Path absolute = Path.of(URI.create("file:///" + spelled.replace("%2f", "/")));
        return absolute.subpath(0, absolute.getNameCount());
    }

    private static boolean namesAreBytes(Path path) {
        return File.separatorChar == '/' && path.getFileSystem().equals(FileSystems.getDefault());
    }

    private static boolean isAscii(String text) {
        return text.chars().allMatch(c -> c < 0x80);
    }

    private static IOException impossible(String path, Exception cause) {
        return new IOException("This file system cannot have a file named " + Texts.quote(path) + ".", cause);
    }
}
