package dev.rivumi.git.inside;

import dev.rivumi.core.tree.Entry;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.eclipse.jgit.lib.Constants;

/**
 * Writes {@code .git/index}, which JGit does only to a file on disk. It holds no times or sizes, so git compares
 * contents the first time that it looks.
 */
final class IndexWriter {
    private static final int SIGNATURE = 0x44495243;
    private static final int HEADER_BYTES = 12;
    private static final int MODE_AT = 24;
    private static final int ID_AT = 40;
    private static final int FLAGS_AT = 60;
    private static final int EXTENDED = 1 << 14;
    private static final int MAX_NAME_LENGTH = 0xFFF;
    private static final int ALIGNMENT = 8;

    private IndexWriter() {}

    /** Adds new paths as {@code git add -N} does: each replaces a file above it, and the files below it. */
    static List<TrackedFile> withIntended(List<TrackedFile> committed, Set<String> added) {
        if (added.isEmpty()) {
            return committed;
        }
        Set<String> folders = new HashSet<>();
        added.forEach(path -> folders.addAll(Entry.foldersAbove(path)));
        List<TrackedFile> files = new ArrayList<>(committed);
        files.removeIf(file -> folders.contains(file.pathText()) || isAtOrBelow(file.pathText(), added));
        added.forEach(path -> files.add(TrackedFile.intendedToAdd(path)));
        files.sort(TrackedFile.GIT_ORDER);
        return files;
    }

    static boolean isAtOrBelow(String path, Set<String> places) {
        for (String place = path; !places.isEmpty() && !place.isEmpty(); place = Entry.parentOf(place)) {
            if (places.contains(place)) {
                return true;
            }
        }
        return false;
    }

    /** @param files in git's order */
    static void write(List<TrackedFile> files, OutputStream out) throws IOException {
        MessageDigest sha1 = Constants.newMessageDigest();
        int version = files.stream().anyMatch(file -> file.extendedFlags != 0) ? 3 : 2;
        byte[] header = ByteBuffer.allocate(HEADER_BYTES)
                .putInt(SIGNATURE)
                .putInt(version)
                .putInt(files.size())
                .array();
        sha1.update(header);
        out.write(header);
        for (TrackedFile file : files) {
            byte[] entry = encode(file);
            sha1.update(entry);
            out.write(entry);
        }
        out.write(sha1.digest());
    }

    private static byte[] encode(TrackedFile file) {
        boolean extended = file.extendedFlags != 0;
        int length = FLAGS_AT + (extended ? 2 : 1) * Short.BYTES + file.path.length;
        ByteBuffer entry = ByteBuffer.allocate((length / ALIGNMENT + 1) * ALIGNMENT);
        entry.putInt(MODE_AT, file.mode.getBits());
        file.id.copyRawTo(entry.array(), ID_AT);
        entry.position(FLAGS_AT);
        entry.putShort((short) (Math.min(file.path.length, MAX_NAME_LENGTH) | (extended ? EXTENDED : 0)));
        if (extended) {
            entry.putShort((short) file.extendedFlags);
        }
        return entry.put(file.path).array();
    }
}
