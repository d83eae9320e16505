package dev.rivumi.server;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.jetty.http.HttpStatus;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.sse.SseEncoder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** {@code GET /v1/runs/{id}/events}. An event's id is its sequence number, so any host can resume any stream. */
record EventsEndpoint(OwnedRuns runs, GracefulShutdown shutdown, Duration heartbeat) {
    private static final String LAST_EVENT_ID = "Last-Event-ID";

    void stream(ApiExchange exchange, CallQuotas.Caller caller, String runId) throws IOException {
        Optional<Duration> maxWait =
                exchange.parameters(QueryParameters.WAIT_MILLIS).maxWait();
        long after = exchange.header(LAST_EVENT_ID)
                .filter(id -> !id.isEmpty())
                .map(id -> QueryParameters.number(LAST_EVENT_ID, id, 0, Long.MAX_VALUE))
                .orElse(0L);
        OwnedRuns.Found run = runs.find(caller, runId);
        caller.beginWatch();
        Batch batch = read(run.handle(), after, Duration.ZERO);
        if (batch.isEmpty() && run.ended()) {
            // The one answer that stops a standard EventSource from reconnecting.
            exchange.begin(HttpStatus.NO_CONTENT_204);
            return;
        }
        exchange.setHeader("X-Accel-Buffering", "no");
        exchange.begin(HttpStatus.OK_200, "text/event-stream");
        batch.sendTo(exchange);
        if (maxWait.isEmpty()) {
            follow(exchange, run.handle(), batch);
        } else if (batch.isEmpty()) {
            read(run.handle(), after, maxWait.get()).sendTo(exchange);
        }
    }

    private void follow(ApiExchange exchange, RunHandle run, Batch first) throws IOException {
        for (Batch batch = first; !batch.finished; batch.sendTo(exchange)) {
            Deadline halfAHeartbeat = Deadline.after(heartbeat.dividedBy(2));
            batch = read(run, batch.last, heartbeat);
            if (batch.isEmpty() && !halfAHeartbeat.passed()) {
                // Only a run that has ended gives nothing without waiting.
                return;
            }
        }
    }

    private Batch read(RunHandle run, long after, Duration maxWait) {
        return new Batch(after, shutdown.interruptibly(() -> run.events(after, maxWait)));
    }

    /** The first events of a list, encoded. It stays small, because a slow client keeps it in the heap. */
    private static final class Batch {
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        private long last;
        private boolean finished;

        Batch(long after, List<RunEvent> events) {
            last = after;
            for (int i = 0; i < events.size() && bytes.size() < ServerLimits.FREE_BYTES / 2; i++) {
                RunEvent event = events.get(i);
                bytes.writeBytes(SseEncoder.event(event.type(), event.toJson(), Long.toString(event.sequence())));
                last = event.sequence();
                finished = event.type().equals(RunEvent.FINISHED);
            }
        }

        boolean isEmpty() {
            return bytes.size() == 0;
        }

        void sendTo(ApiExchange exchange) throws IOException {
            exchange.write(isEmpty() ? SseEncoder.comment("heartbeat") : bytes.toByteArray());
        }
    }
}
