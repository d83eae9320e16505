package dev.rivumi.runtime.patch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.request.SourceFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.eclipse.jgit.diff.DiffFormatter;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.util.IntList;
import org.jspecify.annotations.Nullable;

/**
 * Writes a patch as git does. JGit writes the hunks; the headers are written here, because JGit makes those only from
 * a repository, and opening one reads the host's git settings.
 */
final class GitDiff {
    private static final int ID_BYTES = 6;

    private final LineDiff lines = new LineDiff();
    private final List<String> parts = new ArrayList<>();
    private long bytesLeft;

    GitDiff(int maxBytes) {
        bytesLeft = maxBytes;
    }

    /** Adds one file's diff, and returns whether the patch is still within its cap. */
    boolean add(EditedFile edit) {
        SourceFile before = edit.before();
        SourceFile after = edit.after();
        String a = quoted("a/" + edit.path());
        String b = quoted("b/" + edit.path());
        StringBuilder header = new StringBuilder("diff --git " + a + " " + b + "\n");
        String sameMode = "";
        if (before == null) {
            header.append("new file mode " + mode(after) + "\n");
        } else if (after == null) {
            header.append("deleted file mode " + mode(before) + "\n");
        } else if (before.executable() != after.executable()) {
            header.append("old mode " + mode(before) + "\nnew mode " + mode(after) + "\n");
        } else {
            sameMode = " " + mode(after);
        }
        if (before == null || after == null || !before.content().equals(after.content())) {
            header.append("index " + blobId(before) + ".." + blobId(after) + sameMode + "\n");
        }
        ByteArrayOutputStream hunks = hunks(before, after);
        if (hunks.size() > 0) {
            // The tab tells a reader where a name with spaces ends.
            String end = edit.path().contains(" ") ? "\t\n" : "\n";
            header.append("--- " + (before == null ? "/dev/null\n" : a + end));
            header.append("+++ " + (after == null ? "/dev/null\n" : b + end));
        }
        bytesLeft -= header.toString().getBytes(UTF_8).length + hunks.size();
        parts.add(header.toString());
        parts.add(hunks.toString(UTF_8));
        return bytesLeft >= 0;
    }

    String text() {
        return String.join("", parts);
    }

    private ByteArrayOutputStream hunks(@Nullable SourceFile before, @Nullable SourceFile after) {
        RawText a = rawText(before);
        RawText b = rawText(after);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (DiffFormatter formatter = new DiffFormatter(out)) {
            formatter.format(lines.edits(a, b), a, b);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out;
    }

    /** Sizes JGit's line map exactly, since growing it would triple the memory for a file of empty lines. */
    private static RawText rawText(@Nullable SourceFile file) {
        byte[] bytes = file == null ? new byte[0] : Texts.toArray(file.content());
        int newlines = 0;
        for (byte b : bytes) {
            newlines += b == '\n' ? 1 : 0;
        }
        IntList starts = new IntList(newlines + 3);
        starts.add(Integer.MIN_VALUE);
        for (int i = 0; i < bytes.length; i++) {
            if (i == 0 || bytes[i - 1] == '\n') {
                starts.add(i);
            }
        }
        starts.add(bytes.length);
        return new RawText(bytes, starts);
    }

    /**
     * A valid path has no backslash or control character, so only a quote needs escaping. A folder's name that ends in
     * a space is quoted too: git writes it bare, and then cannot read its own header.
     */
    private static String quoted(String path) {
        return path.contains("\"") || path.contains(" /") ? '"' + path.replace("\"", "\\\"") + '"' : path;
    }

    private static String mode(@Nullable SourceFile file) {
        return file != null && file.executable() ? "100755" : "100644";
    }

    /** Returns git's abbreviated name for the content, by which {@code git apply --3way} finds the original. */
    private static String blobId(@Nullable SourceFile file) {
        if (file == null) {
            return "00".repeat(ID_BYTES);
        }
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-1");
            digest.update(("blob " + file.size() + "\0").getBytes(UTF_8));
            digest.update(file.content());
            return HexFormat.of().formatHex(digest.digest(), 0, ID_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-1.", e);
        }
    }
}
