package dev.rivumi.sse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rivumi.sse.SseException.Kind;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The standard's algorithm and our caps, written for plainness and sharing no code with the real decoder. Its strings
 * hold one byte in each character until {@link #utf8} decodes them.
 */
final class ReferenceDecoder {
    private static final class Refusal extends Exception {
        private static final long serialVersionUID = 1L;
        private final Kind kind;

        Refusal(Kind kind) {
            this.kind = kind;
        }
    }

    private final SseOptions options;
    private final List<SseEvent> events = new ArrayList<>();
    private final StringBuilder data = new StringBuilder();
    private String type = "";
    private String id = "";
    private String lastEventId = "";
    private Duration retry;
    private boolean insideEvent;

    private ReferenceDecoder(SseOptions options) {
        this.options = options;
    }

    static Outcome decode(byte[] stream, SseOptions options) {
        ReferenceDecoder decoder = new ReferenceDecoder(options);
        Kind failure = null;
        try {
            decoder.stream(stream);
        } catch (Refusal e) {
            failure = e.kind;
        }
        return new Outcome(decoder.events, decoder.lastEventId, Optional.ofNullable(decoder.retry), failure);
    }

    private void stream(byte[] stream) throws Refusal {
        String bom = "\u00EF\u00BB\u00BF";
        String text = new String(stream, 0, (int) Math.min(stream.length, options.maxStreamBytes()), ISO_8859_1);
        String[] lines = (text.startsWith(bom) ? text.substring(3) : text).split("\r\n|\r|\n", -1);
        for (int i = 0; i < lines.length; i++) {
            refuseIf(lines[i].length() > options.maxLineBytes() && !bom.startsWith(text), Kind.LINE_TOO_LONG);
            if (i < lines.length - 1) {
                line(lines[i]);
            }
        }
        refuseIf(stream.length > options.maxStreamBytes(), Kind.STREAM_TOO_LARGE);
        String rest = lines[lines.length - 1];
        refuseIf(options.isStrict() && (insideEvent || !(rest.isEmpty() || rest.startsWith(":"))), Kind.TRUNCATED);
        utf8(rest);
    }

    private void line(String line) throws Refusal {
        if (line.isEmpty()) {
            dispatch();
            return;
        }
        String[] parts = line.split(": ?", 2);
        String value = parts.length > 1 ? parts[1] : "";
        insideEvent |= List.of("data", "event", "id").contains(parts[0]);
        if (parts[0].equals("data")) {
            refuseIf(data.append(value).length() > options.maxEventBytes(), Kind.EVENT_TOO_LARGE);
            data.append('\n');
            return;
        }
        utf8(line);
        if (parts[0].equals("event")) {
            type = utf8(value);
        } else if (parts[0].equals("id") && !value.contains("\0")) {
            id = utf8(value);
        } else if (parts[0].equals("retry") && value.matches("[0-9]+")) {
            retry = Duration.ofMillis(new BigInteger(value)
                    .min(BigInteger.valueOf(Long.MAX_VALUE))
                    .longValue());
        }
    }

    private void dispatch() throws Refusal {
        if (!data.isEmpty()) {
            String text = utf8(data.substring(0, data.length() - 1));
            refuseIf(events.size() == options.maxEvents(), Kind.TOO_MANY_EVENTS);
            events.add(SseEvent.of(type, text, id));
        }
        lastEventId = id;
        data.setLength(0);
        type = "";
        insideEvent = false;
    }

    /** The Encoding standard's decoder: one U+FFFD for each longest run that began like a character. */
    private String utf8(String bytes) throws Refusal {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < bytes.length(); ) {
            int first = bytes.charAt(i++);
            int needed = first < 0x80 ? 0 : first < 0xC2 || first > 0xF4 ? -1 : first < 0xE0 ? 1 : first < 0xF0 ? 2 : 3;
            int codePoint = needed <= 0 ? first : first & (0x3F >> needed);
            int lower = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
            int upper = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
            for (; needed > 0 && i < bytes.length() && bytes.charAt(i) >= lower && bytes.charAt(i) <= upper; needed--) {
                codePoint = (codePoint << 6) | (bytes.charAt(i++) & 0x3F);
                lower = 0x80;
                upper = 0xBF;
            }
            refuseIf(needed != 0 && options.isStrict(), Kind.INVALID_UTF8);
            text.appendCodePoint(needed == 0 ? codePoint : 0xFFFD);
        }
        return text.toString();
    }

    private static void refuseIf(boolean condition, Kind kind) throws Refusal {
        if (condition) {
            throw new Refusal(kind);
        }
    }
}
