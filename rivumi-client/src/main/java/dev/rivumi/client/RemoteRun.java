package dev.rivumi.client;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.run.KeptFile;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunListener;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.TranscriptEntry;
import dev.rivumi.run.UntrustedText;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;

/** A handle that holds only its run's id and, once it has learnt it, the terminal result. */
final class RemoteRun implements RunHandle {
    private static final long LONGEST_POLL_NANOS = TimeUnit.SECONDS.toNanos(30);
    private static final int MOST_EVENTS = 1_000;

    private final String id;
    private final HttpTransport transport;
    private final ResultWaits waits;
    private volatile @Nullable RunResult terminal;

    RemoteRun(String id, HttpTransport transport, ResultWaits waits) {
        this.id = id;
        this.transport = transport;
        this.waits = waits;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public RunResult current() {
        return poll(Duration.ZERO);
    }

    @Override
    public CompletableFuture<RunResult> result() {
        RunResult known = terminal;
        return known != null ? CompletableFuture.completedFuture(known) : waits.start(this::poll);
    }

    @Override
    public void cancel() {
        if (terminal == null) {
            Request post = transport
                    .request(url().addPathSegment("cancel"))
                    .post(RequestBody.create(new byte[0]))
                    .build();
            String unused = transport.call(post, Function.identity());
        }
    }

    @Override
    public List<RunEvent> events(long afterSequence, Duration maxWait) {
        Deadline deadline = Deadline.after(maxWait);
        RetryBackoff retries = transport.retries();
        List<RunEvent> events = new ArrayList<>();
        while (true) {
            Duration wait = Duration.ofNanos(Math.min(deadline.remainingNanos(), LONGEST_POLL_NANOS));
            try (EventFeed feed = new EventFeed(transport, waiting(eventsUrl(), wait), afterSequence)) {
                for (RunEvent event; events.size() < MOST_EVENTS && (event = feed.next()) != null; ) {
                    events.add(event);
                }
                if (!events.isEmpty() || feed.runEnded() || wait.isZero()) {
                    return List.copyOf(events);
                }
                retries.reset();
            } catch (IOException e) {
                if (!events.isEmpty()) {
                    return List.copyOf(events);
                }
                retries.pauseAfter(e);
            }
        }
    }

    /** Keeps one stream open, and opens it again after the last event that the listener got. */
    @Override
    public RunResult follow(long afterSequence, RunListener listener) {
        RetryBackoff retries = transport.retries();
        long seen = afterSequence;
        while (true) {
            EventFeed feed = new EventFeed(transport, eventsUrl(), seen);
            IOException failure = new EOFException("The events ended before the run did.");
            try (feed) {
                for (RunEvent event = feed.next(); event != null; event = feed.next()) {
                    listener.onEvent(event);
                    seen = event.sequence();
                }
            } catch (IOException e) {
                failure = e;
            }
            if (feed.runEnded()) {
                return await();
            }
            if (feed.wasOfUse()) {
                retries.reset();
            }
            retries.pauseAfter(failure);
        }
    }

    /** Fetches the whole file to a temporary one first, so that a broken connection is retried and never seen. */
    @Override
    public InputStream openKeptFile(String path) throws IOException {
        KeptFile file = current().keptFile(path);
        Request get = transport
                .request(url().addPathSegment("kept").addQueryParameter("path", path))
                .build();
        return transport.download(get, file).open();
    }

    @Override
    public List<TranscriptEntry> transcript(long afterNumber) {
        HttpUrl.Builder page =
                url().addPathSegment("transcript").addQueryParameter("after", Long.toString(Math.max(0, afterNumber)));
        return transport.call(transport.request(page).build(), TranscriptEntry::listFromJson);
    }

    @Override
    public String toString() {
        return "RunHandle[" + UntrustedText.line(id) + "]";
    }

    private RunResult poll(Duration maxWait) {
        RunResult known = terminal;
        if (known != null) {
            return known;
        }
        RunResult current =
                transport.call(transport.request(waiting(url(), maxWait)).build(), RunResult::fromJson);
        if (current.status().isTerminal()) {
            terminal = current;
        }
        return current;
    }

    private HttpUrl.Builder url() {
        return transport.runs().addPathSegment(id);
    }

    private HttpUrl.Builder eventsUrl() {
        return url().addPathSegment("events");
    }

    private static HttpUrl.Builder waiting(HttpUrl.Builder url, Duration maxWait) {
        return url.addQueryParameter("waitMillis", Long.toString(maxWait.toMillis()));
    }
}
