package dev.rivumi.agent.tool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A file's content, which is edited as bytes so that all that the model does not change stays as it was: the encoding,
 * the line ends and a byte order mark. Each char of a "raw" string here stands for one byte.
 */
final class TextFile {
    private static final String MARK = "\uFEFF";
    private static final Pattern LINE_END = Pattern.compile("\r\n|\r|\n");

    private final byte[] bytes;
    private final String raw;

    TextFile(byte[] bytes) {
        this.bytes = bytes;
        this.raw = new String(bytes, ISO_8859_1);
    }

    boolean isBinary() {
        return raw.indexOf('\0') >= 0;
    }

    boolean isUtf8() {
        return Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes);
    }

    /** Returns the text as the model sees it. */
    String shown() {
        return new String(bytes, UTF_8).substring(hasMark() ? 1 : 0);
    }

    boolean endsAllLinesWithCrLf() {
        return raw.contains("\r\n") && !raw.replace("\r\n", "").contains("\n");
    }

    /** Returns what takes the place of all of this file, with its byte order mark. */
    byte[] overwrittenBy(String text) {
        return (hasMark() && !text.startsWith(MARK) ? MARK + text : text).getBytes(UTF_8);
    }

    /** Returns an edit in which a line feed stands for any line end, unless the model has spelled out its own. */
    Edit edit(String oldText, String newText) {
        String from = raw(oldText);
        return from.contains("\r") && raw.contains(from)
                ? new Edit(from, raw(newText), true)
                : new Edit(withLf(from), withLf(raw(newText)), false);
    }

    private boolean hasMark() {
        return raw.startsWith(raw(MARK));
    }

    private static String raw(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    private static String withLf(String text) {
        return LINE_END.matcher(text).replaceAll("\n");
    }

    /** The replacement of each occurrence of a text. */
    final class Edit {
        private final String from;
        private final String to;
        private final boolean exact;
        private final String searched;

        private Edit(String from, String to, boolean exact) {
            this.from = from;
            this.to = to;
            this.exact = exact;
            this.searched = exact ? raw : withLf(raw);
        }

        int occurrences() {
            int count = 0;
            for (int at = searched.indexOf(from); at >= 0; at = searched.indexOf(from, at + from.length())) {
                count++;
            }
            return count;
        }

        boolean changesNothing() {
            return from.equals(to);
        }

        long roughSizeAfter() {
            return raw.length() + (long) occurrences() * (to.length() - from.length());
        }

        byte[] apply() {
            return (exact ? raw.replace(from, to) : replaceKeepingLineEnds()).getBytes(ISO_8859_1);
        }

        private String replaceKeepingLineEnds() {
            List<String> newLines = List.of(to.split("\n", -1));
            List<String> oldLines = List.of(from.split("\n", -1));
            StringBuilder edited = new StringBuilder();
            LineEnds ends = new LineEnds();
            int done = 0;
            for (int at; (at = searched.indexOf(from, done)) >= 0; done = at + from.length()) {
                ends.copy(searched.substring(done, at), edited);
                List<String> replacedEnds = ends.take(oldLines.size() - 1);
                replacedEnds.add(ends.current());
                for (int line = 0; line < newLines.size() - 1; line++) {
                    edited.append(newLines.get(line)).append(replacedEnds.get(counterpart(line, newLines, oldLines)));
                }
                edited.append(newLines.get(newLines.size() - 1));
            }
            ends.copy(searched.substring(done), edited);
            return edited.toString();
        }

        /** Returns the old line whose end a new line takes: the same one, counted from either end, or a neighbour. */
        private static int counterpart(int line, List<String> newLines, List<String> oldLines) {
            int fromStart = Math.min(line, oldLines.size() - 1);
            int fromEnd = line + oldLines.size() - newLines.size();
            boolean moved = fromEnd >= 0
                    && !oldLines.get(fromStart).equals(newLines.get(line))
                    && oldLines.get(fromEnd).equals(newLines.get(line));
            return moved ? fromEnd : fromStart;
        }
    }

    /** Walks through the file's line ends, in order. */
    private final class LineEnds {
        private final Iterator<String> rest =
                LINE_END.matcher(raw).results().map(MatchResult::group).iterator();
        private String current = rest.hasNext() ? rest.next() : "\n";

        /** The end of the line that the walk is in; for a last line without one, that of the line before. */
        String current() {
            return current;
        }

        List<String> take(int count) {
            List<String> taken = new ArrayList<>();
            while (taken.size() < count) {
                taken.add(next());
            }
            return taken;
        }

        /** Appends text with line feeds, giving each line the end that it has in the file. */
        void copy(String text, StringBuilder into) {
            text.chars().forEach(c -> {
                if (c == '\n') {
                    into.append(next());
                } else {
                    into.append((char) c);
                }
            });
        }

        private String next() {
            String taken = current;
            current = rest.hasNext() ? rest.next() : current;
            return taken;
        }
    }
}
