package dev.rivumi.sse;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One decoded event. Immutable. */
public final class SseEvent {
    private final String typeField;
    private final String data;
    private final String lastEventId;

    private SseEvent(String typeField, String data, String lastEventId) {
        this.typeField = Objects.requireNonNull(typeField, "type");
        this.data = Objects.requireNonNull(data, "data");
        this.lastEventId = Objects.requireNonNull(lastEventId, "lastEventId");
    }

    /** Returns an event with these values. An empty type means {@code message}. */
    public static SseEvent of(String type, String data, String lastEventId) {
        return new SseEvent(type, data, lastEventId);
    }

    /** Returns the event's {@code event} field, or {@code message} if it had none. */
    public String type() {
        return typeField.isEmpty() ? "message" : typeField;
    }

    /** Returns the event's {@code data} lines, joined by LF. */
    public String data() {
        return data;
    }

    /** Returns the latest {@code id} field of this event or an earlier one; empty if there has been none. */
    public String lastEventId() {
        return lastEventId;
    }

    /** The type as it was sent: empty if the event named none. */
    String typeField() {
        return typeField;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SseEvent event
                && type().equals(event.type())
                && data.equals(event.data)
                && lastEventId.equals(event.lastEventId);
    }

    @Override
    public int hashCode() {
        return Objects.hash(type(), data, lastEventId);
    }

    /** Returns a summary that is safe to log: it leaves out the data. */
    @Override
    public String toString() {
        return "SseEvent[type=" + Utf8.printable(type()) + ", lastEventId=" + Utf8.printable(lastEventId) + ", data="
                + data.length() + " characters]";
    }
}
