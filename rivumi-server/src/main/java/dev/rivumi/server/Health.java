package dev.rivumi.server;

import dev.rivumi.jetty.http.HttpStatus;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.Runs;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** Says whether the store answers. Anyone may ask, so one caller at a time looks, at most once a second. */
final class Health {
    private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Runs runs;
    private final ReentrantLock looking = new ReentrantLock();
    private long lookedAt = System.nanoTime() - FRESH_NANOS;
    private volatile boolean healthy = true;

    Health(Runs runs) {
        this.runs = runs;
    }

    void answer(Exchange exchange) throws IOException {
        if (looking.tryLock()) {
            try {
                if (System.nanoTime() - lookedAt >= FRESH_NANOS) {
                    healthy = storeAnswers();
                    lookedAt = System.nanoTime();
                }
            } finally {
                looking.unlock();
            }
        }
        if (!healthy) {
            throw Refusal.UNAVAILABLE.because("The store does not answer. Check the database.");
        }
        exchange.sendJson(HttpStatus.OK_200, "{\"status\":\"ok\"}");
    }

    private boolean storeAnswers() {
        try {
            Optional<RunHandle> unused = runs.find("health-check");
            return true;
        } catch (RequestRefusedException e) {
            return false;
        }
    }
}
