package dev.rivumi.git.diff;

import dev.rivumi.core.tree.Content;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;
import java.util.zip.DeflaterOutputStream;
import org.eclipse.jgit.internal.storage.pack.DeltaIndex;
import org.eclipse.jgit.util.io.BinaryHunkOutputStream;

/** Git's hunk for any bytes: the new content, or a delta from the old, deflated and in base 85. */
final class BinaryHunk {
    /** Finding a delta holds both contents in the heap. */
    private static final int MAX_BYTES_FOR_DELTA = 32 << 20;

    private static final int MIN_BYTES_FOR_DELTA = 256;

    private BinaryHunk() {}

    static void write(Content before, Content after, PatchText text) throws IOException {
        Optional<Content> delta = delta(before, after);
        Content data = delta.orElse(after);
        text.line("GIT binary patch");
        text.line((delta.isPresent() ? "delta " : "literal ") + data.size());
        try (InputStream in = data.open();
                OutputStream out = new DeflaterOutputStream(new BinaryHunkOutputStream(text))) {
            in.transferTo(out);
        }
        text.line("");
    }

    /** Returns a delta if one is at most a quarter of the new content. */
    private static Optional<Content> delta(Content before, Content after) throws IOException {
        if (Math.max(before.size(), after.size()) > MAX_BYTES_FOR_DELTA
                || Math.min(before.size(), after.size()) < MIN_BYTES_FOR_DELTA) {
            return Optional.empty();
        }
        ByteArrayOutputStream delta = new ByteArrayOutputStream();
        boolean small = new DeltaIndex(before.toBytes()).encode(delta, after.toBytes(), (int) after.size() / 4);
        return small ? Optional.of(Content.of(delta.toByteArray())) : Optional.empty();
    }
}
