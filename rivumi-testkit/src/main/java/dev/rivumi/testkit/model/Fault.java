package dev.rivumi.testkit.model;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Something that goes wrong while a {@link Reply} is being sent. Immutable. */
public final class Fault {
    /** Where a fault strikes. In a reply that is not streamed, every point but the first is the middle of the body. */
    public enum Point {
        /** The request has been read, and nothing has been sent. */
        BEFORE_HEADERS,
        /** The first event has been sent whole. */
        AFTER_FIRST_EVENT,
        /** The first event and half of the second have been sent. */
        MID_EVENT,
        /** All content has been sent, but neither the final usage nor the event that ends the stream. */
        BEFORE_END
    }

    enum Effect {
        DISCONNECT,
        END,
        ERROR_EVENT,
        PAUSE
    }

    final Effect effect;
    final Point point;
    final CompletableFuture<?> resume;

    private Fault(Effect effect, Point point, CompletableFuture<?> resume) {
        this.effect = effect;
        this.point = Objects.requireNonNull(point, "point");
        this.resume = resume;
    }

    private Fault(Effect effect, Point point) {
        this(effect, point, CompletableFuture.completedFuture(null));
    }

    /** Closes the connection, leaving the HTTP response unfinished. */
    public static Fault disconnect(Point point) {
        return new Fault(Effect.DISCONNECT, point);
    }

    /** Finishes the HTTP response cleanly although the reply is incomplete. */
    public static Fault endEarly(Point point) {
        if (point == Point.BEFORE_HEADERS) {
            throw new IllegalArgumentException("A response cannot end before its headers. Use disconnect.");
        }
        return new Fault(Effect.END, point);
    }

    /** Sends the API's error event in place of the stream's end. A reply that is not streamed becomes a 500. */
    public static Fault errorEvent() {
        return new Fault(Effect.ERROR_EVENT, Point.BEFORE_END);
    }

    /** Sends nothing more, and keeps the connection open until the model is closed. */
    public static Fault stall(Point point) {
        return pause(point, new CompletableFuture<>());
    }

    /** Sends nothing more until {@code resume} completes, and then the rest. */
    public static Fault pause(Point point, CompletionStage<?> resume) {
        return new Fault(Effect.PAUSE, point, resume.toCompletableFuture());
    }

    @Override
    public String toString() {
        return effect + " at " + point;
    }
}
