package dev.rivumi.request;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.CharBuffer;
import java.util.HexFormat;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;

/**
 * Feeds a JSON parser, and lets a string's text be drawn off before the parser sees it. Jackson can only hold a string
 * whole, at two bytes a character, and a file may be larger than the heap.
 *
 * <p>No read goes past a quote, so when the parser reports a string, all of its text is still here. Whatever is not
 * plainly text is left to the parser, which alone judges the syntax.
 */
final class StringBypassReader extends Reader {
    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";
    private static final int UNICODE_ESCAPE_LENGTH = 6;

    private final Reader in;
    private final IntConsumer parsed;
    private final char[] buffer = new char[8 << 10];
    private int position;
    private int end;
    private long drawn;

    /** Tells {@code parsed} the count of the characters that the parser is about to get. */
    StringBypassReader(Reader in, IntConsumer parsed) {
        this.in = in;
        this.parsed = parsed;
    }

    @Override
    public int read(char[] target, int offset, int length) throws IOException {
        if (!has(1)) {
            return -1;
        }
        int count = 0;
        for (char last = 0; last != '"' && count < length && position < end; count++) {
            last = buffer[position++];
            target[offset + count] = last;
        }
        parsed.accept(count);
        return count;
    }

    /** Copies the text of the string that has just opened, for as long as there is room. */
    void drawInto(Writer out, BooleanSupplier hasRoom) throws IOException {
        while (hasRoom.getAsBoolean() && has(1)) {
            int plain = position;
            while (plain < end && buffer[plain] >= ' ' && buffer[plain] != '"' && buffer[plain] != '\\') {
                plain++;
            }
            int count = plain - position;
            if (count > 0) {
                out.write(buffer, position, count);
                skipDrawn(count);
            } else if (buffer[position] != '\\' || !drawEscape(out)) {
                return;
            }
        }
    }

    /** Returns how many characters of the body the parser has not seen. */
    long drawn() {
        return drawn;
    }

    /** Leaves the caller's stream open. */
    @Override
    public void close() {}

    private boolean drawEscape(Writer out) throws IOException {
        int simple = has(2) ? ESCAPES.indexOf(buffer[position + 1]) : -1;
        if (simple >= 0) {
            out.write(ESCAPED.charAt(simple));
            skipDrawn(2);
            return true;
        }
        if (!has(UNICODE_ESCAPE_LENGTH) || buffer[position + 1] != 'u') {
            return false;
        }
        CharBuffer digits = CharBuffer.wrap(buffer, position + 2, 4);
        if (!digits.chars().allMatch(HexFormat::isHexDigit)) {
            return false;
        }
        out.write(HexFormat.fromHexDigits(digits));
        skipDrawn(UNICODE_ESCAPE_LENGTH);
        return true;
    }

    private void skipDrawn(int count) {
        position += count;
        drawn += count;
    }

    private boolean has(int count) throws IOException {
        while (end - position < count) {
            System.arraycopy(buffer, position, buffer, 0, end - position);
            end -= position;
            position = 0;
            int read = in.read(buffer, end, buffer.length - end);
            if (read < 0) {
                return false;
            }
            end += read;
        }
        return true;
    }
}
