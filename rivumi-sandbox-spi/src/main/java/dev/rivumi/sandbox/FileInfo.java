package dev.rivumi.sandbox;

/**
 * An entry that {@link Sandbox#walk} found.
 *
 * @param path relative to the folder walked; a byte that is not valid UTF-8 appears as the lone surrogate {@code
 *     U+DC00} plus its value, so that it is never mistaken for a valid name
 * @param type what it is; a link is never followed
 * @param size the length of a regular file in bytes, otherwise 0
 * @param mode the permission bits, such as {@code 0644}
 * @param linkTarget what a link points to, otherwise empty
 */
public record FileInfo(String path, Type type, long size, int mode, String linkTarget) {
    /** What an entry is. */
    public enum Type {
        /** A regular file. */
        FILE,
        /** A folder. */
        FOLDER,
        /** A symbolic link. */
        LINK,
        /** A FIFO, socket or device. */
        SPECIAL
    }

    /** Returns whether it is a regular file that its owner may execute. */
    public boolean executable() {
        return type == Type.FILE && (mode & 0100) != 0;
    }
}
