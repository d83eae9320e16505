package dev.rivumi.sse;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Stands between a body and one subscriber. Every signal only notes what happened and calls {@link #drain}, which one
 * thread runs at a time. It holds one delivery of bytes and one event at most.
 */
final class EventSubscription implements Flow.Subscriber<List<ByteBuffer>>, Flow.Subscription {
    private final Flow.Subscriber<? super SseEvent> subscriber;
    private final LineBuffer lines;
    private final EventParser parser;
    private final Queue<ByteBuffer> chunks = new ConcurrentLinkedQueue<>();
    private final AtomicLong demand = new AtomicLong();
    /** Starts at one, so that nothing is drained before the subscriber's onSubscribe has returned. */
    private final AtomicInteger signals = new AtomicInteger(1);

    private volatile Flow.@Nullable Subscription body;
    private volatile boolean awaitingBytes;
    private volatile boolean bodyEnded;
    private volatile @Nullable Throwable bodyFailure;
    private volatile @Nullable Throwable refusal;
    private volatile boolean cancelled;
    private @Nullable SseEvent held;
    private boolean done;

    EventSubscription(SseOptions options, Flow.Subscriber<? super SseEvent> subscriber) {
        this.subscriber = Objects.requireNonNull(subscriber, "subscriber");
        this.lines = new LineBuffer(options);
        this.parser = new EventParser(options, lines);
    }

    /** Returns one that cancels the body and fails at once. */
    static EventSubscription refusing(String why, SseOptions options, Flow.Subscriber<? super SseEvent> subscriber) {
        EventSubscription subscription = new EventSubscription(options, subscriber);
        subscription.refusal = new IOException(why);
        return subscription;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        if (body != null) {
            subscription.cancel();
            return;
        }
        body = subscription;
        try {
            subscriber.onSubscribe(this);
        } catch (RuntimeException e) {
            refusal = e;
        }
        drain();
    }

    @Override
    public void onNext(List<ByteBuffer> bytes) {
        chunks.addAll(bytes);
        awaitingBytes = false;
        signal();
    }

    @Override
    public void onError(Throwable failure) {
        bodyFailure = failure;
        onComplete();
    }

    @Override
    public void onComplete() {
        bodyEnded = true;
        signal();
    }

    @Override
    public void request(long count) {
        if (count <= 0) {
            refusal = new IllegalArgumentException("Request a positive number of events, not " + count + ".");
        } else {
            demand.updateAndGet(wanted -> wanted + count < 0 ? Long.MAX_VALUE : wanted + count);
        }
        signal();
    }

    @Override
    public void cancel() {
        cancelled = true;
        signal();
    }

    private void signal() {
        if (signals.getAndIncrement() == 0) {
            drain();
        }
    }

    private void drain() {
        for (int seen = 1; seen != 0; seen = signals.addAndGet(-seen)) {
            try {
                for (boolean more = true; more && !done; ) {
                    more = step();
                }
            } catch (SseException | RuntimeException e) {
                end(e);
            }
        }
    }

    /** Does the next thing that is due, and returns whether there may be more. */
    private boolean step() throws SseException {
        // Read before the chunks, so that none which came before the end is missed.
        boolean ended = bodyEnded;
        boolean awaiting = awaitingBytes;
        if (cancelled || refusal != null) {
            end(refusal);
            return false;
        }
        SseEvent event = held != null ? held : nextEvent();
        boolean wanted = demand.get() > 0;
        held = wanted ? null : event;
        if (event != null && wanted) {
            demand.decrementAndGet();
            subscriber.onNext(event);
            return true;
        }
        if (event == null && ended) {
            if (bodyFailure == null) {
                parser.finish();
            }
            end(bodyFailure);
        } else if (wanted && !awaiting) {
            awaitingBytes = true;
            Objects.requireNonNull(body).request(1);
        }
        return false;
    }

    private @Nullable SseEvent nextEvent() throws SseException {
        SseEvent event = parser.next();
        for (ByteBuffer chunk; event == null && (chunk = chunks.peek()) != null; event = parser.next()) {
            if (chunk.hasRemaining()) {
                lines.fill(chunk);
            } else {
                chunks.remove();
            }
        }
        return event;
    }

    private void end(@Nullable Throwable failure) {
        if (done) {
            return;
        }
        done = true;
        chunks.clear();
        if (!bodyEnded) {
            Objects.requireNonNull(body).cancel();
        }
        if (cancelled) {
            return;
        }
        if (failure == null) {
            subscriber.onComplete();
        } else {
            subscriber.onError(failure);
        }
    }
}
