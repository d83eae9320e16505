package dev.rivumi.git.diff;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.tree.Content;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.eclipse.jgit.diff.DiffFormatter;
import org.eclipse.jgit.diff.Edit;
import org.eclipse.jgit.diff.EditList;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.util.IntList;

/** The lines that differ between two texts, with some around them. */
record TextHunks(RawText before, RawText after, EditList edits, int context) {
    // Both texts are held in the heap, with four bytes more for each line.
    private static final int MAX_BYTES = 32 << 20;
    private static final int MAX_LINES = 2_000_000;
    private static final int CONTEXT = 3;

    /** Returns nothing if either holds a NUL or is too large. */
    static Optional<TextHunks> between(Content before, Content after, LineDiff diff) throws IOException {
        OptionalInt linesBefore = countLines(before);
        OptionalInt linesAfter = linesBefore.isPresent() ? countLines(after) : linesBefore;
        if (linesAfter.isEmpty()) {
            return Optional.empty();
        }
        RawText a = load(before, linesBefore.getAsInt());
        RawText b = load(after, linesAfter.getAsInt());
        return Optional.of(new TextHunks(a, b, diff.edits(a, b), CONTEXT));
    }

    /** Returns a hunk that replaces one line with itself, and shows a CRLF if the text has one that can be shown. */
    static Optional<TextHunks> unchanged(Content content) throws IOException {
        OptionalInt lines = countLines(content);
        if (lines.isEmpty()) {
            return Optional.empty();
        }
        RawText text = load(content, lines.getAsInt());
        return IntStream.concat(
                        IntStream.range(0, text.size()).filter(line -> endsInCrlf(text, line)),
                        IntStream.range(0, text.size()))
                .filter(line -> around(text, new Edit(line, line + 1, line, line + 1), 1)
                        .allMatch(near -> isUtf8(text, near)))
                .limit(1)
                .mapToObj(line ->
                        new TextHunks(text, text, EditList.singleton(new Edit(line, line + 1, line, line + 1)), 1))
                .findFirst();
    }

    boolean showsOldCrlf() {
        return edits.stream()
                .flatMapToInt(edit -> around(before, edit, context))
                .anyMatch(line -> endsInCrlf(before, line));
    }

    void writeTo(OutputStream out) throws IOException {
        try (DiffFormatter formatter = new DiffFormatter(out)) {
            formatter.setContext(context);
            formatter.format(edits, before, after);
        }
    }

    private static IntStream around(RawText text, Edit edit, int context) {
        return IntStream.range(
                Math.max(0, edit.getBeginA() - context), Math.min(text.size(), edit.getEndA() + context));
    }

    private static boolean endsInCrlf(RawText text, int line) {
        ByteBuffer bytes = text.getRawString(line);
        boolean ended = line < text.size() - 1 || !text.isMissingNewlineAtEnd();
        return ended && bytes.hasRemaining() && bytes.get(bytes.limit() - 1) == '\r';
    }

    private static boolean isUtf8(RawText text, int line) {
        return UTF_8.decode(text.getRawString(line)).chars().noneMatch(c -> c == '\uFFFD');
    }

    private static OptionalInt countLines(Content content) throws IOException {
        if (content.size() > MAX_BYTES) {
            return OptionalInt.empty();
        }
        int lines = 1;
        byte[] buffer = new byte[8192];
        try (InputStream in = content.open()) {
            for (int count; (count = in.read(buffer)) >= 0; ) {
                for (int i = 0; i < count; i++) {
                    if (buffer[i] == 0 || (buffer[i] == '\n' && ++lines > MAX_LINES)) {
                        return OptionalInt.empty();
                    }
                }
            }
        }
        return OptionalInt.of(lines);
    }

    /** Sizes JGit's line map exactly, since growing it would triple the memory for a file of empty lines. */
    private static RawText load(Content content, int lines) {
        byte[] bytes = content.toBytes();
        IntList starts = new IntList(lines + 2);
        starts.add(Integer.MIN_VALUE);
        for (int i = 0; i < bytes.length; i++) {
            if (i == 0 || bytes[i - 1] == '\n') {
                starts.add(i);
            }
        }
        starts.add(bytes.length);
        return new RawText(bytes, starts);
    }
}
