package dev.rivumi.git.diff;

import java.io.IOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Optional;

/**
 * Writes a patch as git does. JGit writes the hunks; the headers are written here, because JGit makes those only from
 * a repository, and opening one reads the host's git settings.
 */
final class GitDiff {
    private static final int SHORT_ID = 12;

    private final LineDiff lines = new LineDiff();
    private final PatchText text;
    private final MessageDigest hash;
    private final long maxShownDeletion;

    /** @param maxShownDeletion the size above which a deleted file is named only by its id */
    GitDiff(int maxBytes, long maxShownDeletion, String hashAlgorithm) {
        this.text = new PatchText(maxBytes);
        this.maxShownDeletion = maxShownDeletion;
        try {
            this.hash = MessageDigest.getInstance(hashAlgorithm);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has " + hashAlgorithm + ".", e);
        }
    }

    /** Adds the change from one blob to another of the same type. Two with different paths have the same content. */
    void add(StoredFile before, StoredFile after) throws IOException {
        if (!before.exists() || !after.exists() || !before.content().equals(after.content())) {
            addEdit(before, after);
        } else if (!before.path().equals(after.path())) {
            header(before, after);
            text.line("similarity index 100%");
            text.line("rename from " + quoted(before.path()));
            text.line("rename to " + quoted(after.path()));
        } else if (before.mode().equals(after.mode())) {
            // Only line ends changed, which git does not store. It rewrites the file with those that it wants.
            if (!addUnchanged(before)) {
                addBinary(before, after);
            }
        } else {
            showCrlf(before);
            header(before, after);
        }
    }

    String text() throws IOException {
        return text.finish();
    }

    private void addEdit(StoredFile before, StoredFile after) throws IOException {
        Optional<TextHunks> hunks =
                after.exists() || before.content().size() <= maxShownDeletion || before.mustShowCrlf()
                        ? TextHunks.between(before.content(), after.content(), lines)
                        : Optional.empty();
        boolean showsCrlf = hunks.isPresent() && hunks.get().showsOldCrlf();
        if (after.exists() && !showsCrlf) {
            showCrlf(before);
        }
        if (hunks.isPresent() && text.addIfUtf8(() -> addText(before, after, hunks.get()))) {
            return;
        }
        if (after.exists() && showsCrlf) {
            showCrlf(before);
        }
        addBinary(before, after);
    }

    /** A later change to the same path starts from what git read for this one. */
    private void showCrlf(StoredFile blob) throws IOException {
        if (blob.mustShowCrlf()) {
            addUnchanged(blob);
        }
    }

    private boolean addUnchanged(StoredFile blob) throws IOException {
        Optional<TextHunks> hunk = TextHunks.unchanged(blob.content());
        if (hunk.isPresent()) {
            addText(blob, blob, hunk.get());
        }
        return hunk.isPresent();
    }

    private void addText(StoredFile before, StoredFile after, TextHunks hunks) throws IOException {
        header(before, after);
        ids(before, after, SHORT_ID);
        if (!hunks.edits().isEmpty()) {
            // The tab tells a reader where a name with spaces ends.
            String end = before.path().contains(" ") ? "\t" : "";
            text.line("--- " + (before.exists() ? quoted("a/" + before.path()) + end : "/dev/null"));
            text.line("+++ " + (after.exists() ? quoted("b/" + after.path()) + end : "/dev/null"));
            hunks.writeTo(text);
        }
    }

    private void addBinary(StoredFile before, StoredFile after) throws IOException {
        header(before, after);
        ids(before, after, 2 * hash.getDigestLength());
        BinaryHunk.write(before.content(), after.content(), text);
    }

    private void header(StoredFile before, StoredFile after) throws IOException {
        text.line("diff --git " + quoted("a/" + before.path()) + " " + quoted("b/" + after.path()));
        if (!before.exists()) {
            text.line("new file mode " + after.mode());
        } else if (!after.exists()) {
            text.line("deleted file mode " + before.mode());
        } else if (!before.mode().equals(after.mode())) {
            text.line("old mode " + before.mode());
            text.line("new mode " + after.mode());
        }
    }

    /** By these {@code git apply --3way} finds the original, and any {@code git apply} checks a binary file. */
    private void ids(StoredFile before, StoredFile after, int digits) throws IOException {
        text.line("index " + before.id(hash).substring(0, digits) + ".."
                + after.id(hash).substring(0, digits) + (before.mode().equals(after.mode()) ? " " + after.mode() : ""));
    }

    /**
     * A valid path has no backslash or control character, so only a quote needs escaping. A folder's name that ends in
     * a space is quoted too: git writes it bare, and then cannot read its own header.
     */
    private static String quoted(String path) {
        return path.contains("\"") || path.contains(" /") ? '"' + path.replace("\"", "\\\"") + '"' : path;
    }
}
