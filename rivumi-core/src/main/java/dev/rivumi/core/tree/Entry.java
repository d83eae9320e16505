package dev.rivumi.core.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;

/**
 * One thing in a {@link Tree}.
 *
 * @param path from the tree's root, with {@code /} between names
 * @param mode its type and permission bits, as {@code stat} gives them
 * @param content empty for all but a file
 * @param linkTarget empty for all but a link
 */
public record Entry(String path, int mode, Content content, String linkTarget) {
    public static final int TYPE = 0170000;
    public static final int FILE = 0100000;
    public static final int LINK = 0120000;
    public static final int FOLDER = 0040000;
    private static final int PERMISSIONS = 0777;

    /** Returns a file with one of the two modes that git knows. */
    public static Entry file(String path, boolean executable, Content content) {
        return file(path, executable ? 0755 : 0644, content);
    }

    public static Entry file(String path, int permissions, Content content) {
        return new Entry(path, FILE | (permissions & PERMISSIONS), content, "");
    }

    /** Returns a small plain file, whose UTF-8 is kept in the heap. */
    public static Entry text(String path, String text) {
        return file(path, false, Content.of(text.getBytes(UTF_8)));
    }

    public static Entry link(String path, String target) {
        return new Entry(path, LINK, Content.EMPTY, target);
    }

    /** Returns a folder. A tree lists one only if it is empty or has unusual permissions, and a request has none. */
    public static Entry folder(String path, int permissions) {
        return new Entry(path, FOLDER | (permissions & PERMISSIONS), Content.EMPTY, "");
    }

    /** Returns the folder that a path lies in; {@code ""} is the root. */
    public static String parentOf(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }

    /** Returns the folders that a path lies below, from the root down. */
    public static List<String> foldersAbove(String path) {
        List<String> folders = new ArrayList<>();
        for (String at = path; !at.isEmpty(); at = parentOf(at)) {
            folders.add(0, parentOf(at));
        }
        return folders;
    }

    public static String pathIn(String folder, String name) {
        return folder.isEmpty() ? name : folder + "/" + name;
    }

    public static String nameOf(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    public boolean isFile() {
        return (mode & TYPE) == FILE;
    }

    public boolean isLink() {
        return (mode & TYPE) == LINK;
    }

    public boolean isFolder() {
        return (mode & TYPE) == FOLDER;
    }

    public int permissions() {
        return mode & PERMISSIONS;
    }

    public boolean executable() {
        return isFile() && (mode & 0100) != 0;
    }

    public long size() {
        return content.size();
    }

    /** Returns whether it is a file of UTF-8 without NUL. */
    public boolean isText() {
        if (!isFile()) {
            return false;
        }
        try (Reader text = new InputStreamReader(content.open(), UTF_8.newDecoder())) {
            char[] buffer = new char[1024];
            for (int count; (count = text.read(buffer)) >= 0; ) {
                if (new String(buffer, 0, count).indexOf(0) >= 0) {
                    return false;
                }
            }
            return true;
        } catch (CharacterCodingException e) {
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Entry at(String newPath) {
        return new Entry(newPath, mode, content, linkTarget);
    }
}
