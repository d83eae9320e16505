package dev.rivumi.sse;

import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns lines into events by the WHATWG algorithm. Once it has failed, it repeats the failure. */
final class EventParser {
    private static final byte[] EMPTY = {};

    private final SseOptions options;
    private final LineBuffer lines;
    private @Nullable SseException failure;
    private long events;

    // The event being read. Its data stays bytes until the end, so that the cap bounds its memory.
    private boolean insideEvent;
    private boolean hasData;
    private byte[] data = EMPTY;
    private int dataLength;
    private String type = "";
    private String id = "";

    private String lastEventId = "";
    private @Nullable Duration retry;

    EventParser(SseOptions options, LineBuffer lines) {
        this.options = options;
        this.lines = lines;
    }

    /** Returns the next event, or null if more input is needed first. */
    @Nullable
    SseEvent next() throws SseException {
        checkNotFailed();
        try {
            while (lines.nextLine()) {
                SseEvent event = readLine(lines.bytes(), lines.lineStart(), lines.lineEnd());
                if (event != null) {
                    return event;
                }
            }
            return null;
        } catch (SseException e) {
            failure = e;
            throw e;
        }
    }

    /** Judges what is left at the end of the stream. */
    void finish() throws SseException {
        checkNotFailed();
        if (!options.isStrict()) {
            return;
        }
        boolean unfinished = lines.unfinishedLine();
        if (insideEvent || (unfinished && lines.bytes()[lines.lineStart()] != ':')) {
            throw new SseException(
                    SseException.Kind.TRUNCATED,
                    "The event stream ended inside an event: it was cut off, or the sender left out the last blank"
                            + " line.");
        }
        decode(lines.bytes(), lines.lineStart(), lines.lineEnd());
    }

    void checkNotFailed() throws SseException {
        if (failure != null) {
            throw failure;
        }
    }

    String lastEventId() {
        return lastEventId;
    }

    Optional<Duration> retry() {
        return Optional.ofNullable(retry);
    }

    private @Nullable SseEvent readLine(byte[] line, int from, int to) throws SseException {
        if (from == to) {
            return endEvent();
        }
        int value;
        if ((value = valueOf("data", line, from, to)) >= 0) {
            return readData(line, value, to);
        } else if ((value = valueOf("event", line, from, to)) >= 0) {
            insideEvent = true;
            type = decode(line, value, to);
        } else if ((value = valueOf("id", line, from, to)) >= 0) {
            insideEvent = true;
            String text = decode(line, value, to);
            id = text.indexOf('\0') < 0 ? text : id;
        } else if ((value = valueOf("retry", line, from, to)) >= 0) {
            readRetry(decode(line, value, to));
        } else if (options.isStrict()) {
            decode(line, from, to);
        }
        return null;
    }

    /** Returns where the value starts if the line is the named field, and -1 if it is not. */
    private static int valueOf(String field, byte[] line, int from, int to) {
        if (to - from < field.length()) {
            return -1;
        }
        for (int i = 0; i < field.length(); i++) {
            if (line[from + i] != field.charAt(i)) {
                return -1;
            }
        }
        int colon = from + field.length();
        if (colon == to) {
            return to;
        }
        if (line[colon] != ':') {
            return -1;
        }
        return colon + 1 < to && line[colon + 1] == ' ' ? colon + 2 : colon + 1;
    }

    private @Nullable SseEvent readData(byte[] line, int from, int to) throws SseException {
        long length = (hasData ? dataLength + 1L : 0) + (to - from);
        if (length > options.maxEventBytes()) {
            throw SseException.overCap(
                    SseException.Kind.EVENT_TOO_LARGE,
                    "An event's data",
                    options.maxEventBytes(),
                    "bytes",
                    "withMaxEventBytes");
        }
        if (!hasData && lines.skipBlankLine()) {
            // The usual event, of one line, needs no copy.
            return dispatch(decode(line, from, to));
        }
        if (length > data.length) {
            data = Arrays.copyOf(data, (int) Math.min(Math.max(length, 2L * data.length), options.maxEventBytes()));
        }
        if (hasData) {
            data[dataLength++] = '\n';
        }
        System.arraycopy(line, from, data, dataLength, to - from);
        dataLength = (int) length;
        hasData = true;
        insideEvent = true;
        return null;
    }

    private void readRetry(String digits) {
        long millis = 0;
        for (int i = 0; i < digits.length(); i++) {
            int digit = digits.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return;
            }
            millis = millis > (Long.MAX_VALUE - digit) / 10 ? Long.MAX_VALUE : millis * 10 + digit;
        }
        if (!digits.isEmpty()) {
            retry = Duration.ofMillis(millis);
        }
    }

    private @Nullable SseEvent endEvent() throws SseException {
        if (!hasData) {
            reset();
            return null;
        }
        String text = decode(data, 0, dataLength);
        hasData = false;
        data = EMPTY;
        dataLength = 0;
        return dispatch(text);
    }

    private SseEvent dispatch(String text) throws SseException {
        if (events++ == options.maxEvents()) {
            throw SseException.overCap(
                    SseException.Kind.TOO_MANY_EVENTS,
                    "The event stream",
                    options.maxEvents(),
                    "events",
                    "withMaxEvents");
        }
        SseEvent event = SseEvent.of(type, text, id);
        reset();
        return event;
    }

    private void reset() {
        lastEventId = id;
        type = "";
        insideEvent = false;
    }

    private String decode(byte[] bytes, int from, int to) throws SseException {
        return Utf8.decode(bytes, from, to, options.isStrict());
    }
}
