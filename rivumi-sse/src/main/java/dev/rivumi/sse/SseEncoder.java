package dev.rivumi.sse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.regex.Pattern;

/**
 * Encodes the parts of an event stream. Each method returns one whole block, ready to write and flush, and no text can
 * end that block early or add a field to it.
 *
 * <p>The format cannot carry two things, so they change: CR and CRLF in data arrive as LF, and half a surrogate pair
 * arrives as U+FFFD. Send JSON where they matter.
 */
public final class SseEncoder {
    private static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");

    private SseEncoder() {}

    /** Encodes an event of the default type, {@code message}. */
    public static byte[] event(String data) {
        return block("", "data: ", data);
    }

    /**
     * Encodes an event of the given type; an empty one means {@code message}.
     *
     * @throws IllegalArgumentException if the type holds CR or LF
     */
    public static byte[] event(String type, String data) {
        return block(typeLine(type), "data: ", data);
    }

    /**
     * Encodes an event with an id; an empty one clears the receiver's last id.
     *
     * @throws IllegalArgumentException if the type or the id holds CR or LF, or the id holds NUL
     */
    public static byte[] event(String type, String data, String id) {
        if (id.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("An event's id cannot hold NUL: receivers would ignore it.");
        }
        return block(line("id", id) + typeLine(type), "data: ", data);
    }

    /** Encodes a comment, which receivers ignore. It serves as a heartbeat. */
    public static byte[] comment(String text) {
        return block("", ": ", text);
    }

    /** Encodes the delay, in whole milliseconds, that a receiver should wait before it reconnects. */
    public static byte[] retry(Duration delay) {
        if (delay.isNegative()) {
            throw new IllegalArgumentException("The delay cannot be negative, but is " + delay);
        }
        return block("", "retry: ", Long.toString(delay.toMillis()));
    }

    private static String typeLine(String type) {
        return type.isEmpty() ? "" : line("event", type);
    }

    private static String line(String field, String value) {
        if (hasLineBreak(value)) {
            throw new IllegalArgumentException(
                    "The " + field + " field cannot hold a line break. Put such text in the event's data.");
        }
        return field + ": " + value + "\n";
    }

    private static byte[] block(String head, String prefix, String text) {
        String body = hasLineBreak(text)
                ? text.replace("\r\n", "\n").replace('\r', '\n').replace("\n", "\n" + prefix)
                : text;
        String block = head + prefix + body + "\n\n";
        return (hasSurrogate(block) ? LONE_SURROGATE.matcher(block).replaceAll("\uFFFD") : block).getBytes(UTF_8);
    }

    private static boolean hasLineBreak(String text) {
        return text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0;
    }

    private static boolean hasSurrogate(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return true;
            }
        }
        return false;
    }
}
