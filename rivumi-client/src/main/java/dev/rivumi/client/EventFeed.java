package dev.rivumi.client;

import dev.rivumi.run.RunEvent;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import okhttp3.HttpUrl;
import okhttp3.Response;
import okhttp3.sse.EventSource;
import okhttp3.sse.EventSourceListener;
import org.jspecify.annotations.Nullable;

/** One connection's events, handed from OkHttp's thread to the caller's. A slow caller slows the stream. */
final class EventFeed extends EventSourceListener implements AutoCloseable {
    private static final int BUFFERED_EVENTS = 16;
    private static final long SETTLED_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final int NO_CONTENT = 204;

    /** An event's data, a failure, or with neither the end. */
    private record Item(@Nullable String data, @Nullable Throwable failure) {}

    private final BlockingQueue<Item> items = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(BUFFERED_EVENTS);
    private final long first;
    private final EventSource source;
    private long last;
    private volatile @Nullable Long openedAt;
    private volatile boolean runEnded;

    EventFeed(HttpTransport transport, HttpUrl.Builder url, long afterSequence) {
        first = Math.max(0, afterSequence);
        last = first;
        source = transport.stream(
                transport
                        .request(url)
                        .header("Last-Event-ID", Long.toString(first))
                        .build(),
                this);
    }

    /** Returns the event that follows the last, or null at the end of the stream. The read timeout bounds the wait. */
    @Nullable
    RunEvent next() throws IOException {
        Item item = take();
        if (item.failure() instanceof RuntimeException refusal) {
            throw refusal;
        }
        if (item.failure() != null) {
            throw new IOException(item.failure().getMessage(), item.failure());
        }
        if (item.data() == null) {
            return null;
        }
        room.release();
        RunEvent event = ServerResponses.parse(item.data(), RunEvent::fromJson);
        if (event.sequence() != last + 1) {
            throw new IOException("Event " + event.sequence() + " came after event " + last + ".");
        }
        last = event.sequence();
        runEnded = event.type().equals(RunEvent.FINISHED);
        return event;
    }

    /** Returns whether the run has no more events to give. */
    boolean runEnded() {
        return runEnded;
    }

    /** Returns whether it gave an event, or stayed open as the stream of a quiet run does. */
    boolean wasOfUse() {
        Long opened = openedAt;
        return last > first || (opened != null && System.nanoTime() - opened > SETTLED_NANOS);
    }

    @Override
    public void close() {
        source.cancel();
        room.release();
    }

    @Override
    public void onOpen(EventSource from, Response response) {
        openedAt = System.nanoTime();
    }

    @Override
    public void onEvent(EventSource from, @Nullable String id, @Nullable String type, String data) {
        room.acquireUninterruptibly();
        items.add(new Item(data, null));
    }

    @Override
    public void onClosed(EventSource from) {
        items.add(new Item(null, null));
    }

    @Override
    public void onFailure(EventSource from, @Nullable Throwable failure, @Nullable Response response) {
        if (response != null && response.code() == NO_CONTENT) {
            runEnded = true;
            onClosed(from);
            return;
        }
        try {
            boolean refused = response != null && openedAt == null && !(failure instanceof IOException);
            items.add(new Item(null, refused ? ServerResponses.failure(Objects.requireNonNull(response)) : failure));
        } catch (IOException e) {
            items.add(new Item(null, e));
        }
    }

    private Item take() {
        try {
            return items.take();
        } catch (InterruptedException e) {
            throw ServerResponses.interrupted();
        }
    }
}
