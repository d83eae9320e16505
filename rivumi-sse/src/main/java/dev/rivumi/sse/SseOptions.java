package dev.rivumi.sse;

/**
 * How a stream is decoded, and its caps. Immutable: each {@code with} method returns a copy.
 *
 * <p>Caps count bytes as they were sent, and exactly the cap passes. By default a line and an event may each have 16
 * MiB, and the stream has no cap.
 */
public final class SseOptions {
    static final int DEFAULT_CAP = 16 << 20;
    static final int LARGEST_CAP = 1 << 30;

    private final boolean strict;
    private final int maxLineBytes;
    private final int maxEventBytes;
    private final long maxStreamBytes;
    private final long maxEvents;

    private SseOptions(boolean strict, int maxLineBytes, int maxEventBytes, long maxStreamBytes, long maxEvents) {
        this.strict = strict;
        this.maxLineBytes = maxLineBytes;
        this.maxEventBytes = maxEventBytes;
        this.maxStreamBytes = maxStreamBytes;
        this.maxEvents = maxEvents;
    }

    /** Follows the WHATWG standard: invalid UTF-8 becomes U+FFFD, and an unfinished last event is dropped. */
    public static SseOptions whatwg() {
        return new SseOptions(false, DEFAULT_CAP, DEFAULT_CAP, Long.MAX_VALUE, Long.MAX_VALUE);
    }

    /** As {@link #whatwg()}, but invalid UTF-8 and a stream that ends inside an event raise {@link SseException}. */
    public static SseOptions strict() {
        return new SseOptions(true, DEFAULT_CAP, DEFAULT_CAP, Long.MAX_VALUE, Long.MAX_VALUE);
    }

    /** Caps any one line, comments included, not counting its line end. From 1 byte to 1 GiB. */
    public SseOptions withMaxLineBytes(int bytes) {
        checkRange("maxLineBytes", bytes, LARGEST_CAP);
        return new SseOptions(strict, bytes, maxEventBytes, maxStreamBytes, maxEvents);
    }

    /** Caps the data of one event, counting the newlines that join its lines. From 1 byte to 1 GiB. */
    public SseOptions withMaxEventBytes(int bytes) {
        checkRange("maxEventBytes", bytes, LARGEST_CAP);
        return new SseOptions(strict, maxLineBytes, bytes, maxStreamBytes, maxEvents);
    }

    /** Caps the whole stream. At least 1 byte. */
    public SseOptions withMaxStreamBytes(long bytes) {
        checkRange("maxStreamBytes", bytes, Long.MAX_VALUE);
        return new SseOptions(strict, maxLineBytes, maxEventBytes, bytes, maxEvents);
    }

    /** Caps the number of events. At least 1. */
    public SseOptions withMaxEvents(long count) {
        checkRange("maxEvents", count, Long.MAX_VALUE);
        return new SseOptions(strict, maxLineBytes, maxEventBytes, maxStreamBytes, count);
    }

    /** Returns whether invalid UTF-8 and an unfinished last event are errors. */
    public boolean isStrict() {
        return strict;
    }

    /** Returns the cap on one line. */
    public int maxLineBytes() {
        return maxLineBytes;
    }

    /** Returns the cap on one event's data. */
    public int maxEventBytes() {
        return maxEventBytes;
    }

    /** Returns the cap on the stream; {@link Long#MAX_VALUE} if there is none. */
    public long maxStreamBytes() {
        return maxStreamBytes;
    }

    /** Returns the cap on the number of events; {@link Long#MAX_VALUE} if there is none. */
    public long maxEvents() {
        return maxEvents;
    }

    @Override
    public String toString() {
        return "SseOptions[" + (strict ? "strict" : "whatwg") + ", maxLineBytes=" + maxLineBytes + ", maxEventBytes="
                + maxEventBytes + ", maxStreamBytes=" + maxStreamBytes + ", maxEvents=" + maxEvents + "]";
    }

    private static void checkRange(String name, long value, long most) {
        if (value < 1 || value > most) {
            throw new IllegalArgumentException(name + " must be from 1 to " + most + ", but is " + value);
        }
    }
}
