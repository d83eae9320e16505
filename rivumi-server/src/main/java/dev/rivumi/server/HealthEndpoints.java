package dev.rivumi.server;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.jetty.http.HttpStatus;
import dev.rivumi.run.Runs;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;

/** {@code /healthz} and {@code /livez}. Anyone may ask, so one caller at a time looks, at most ten times a second. */
final class HealthEndpoints {
    private static final Duration FRESH_FOR = Duration.ofMillis(100);
    private static final String OK = "{\"status\":\"ok\"}";

    private final Runs runs;
    private final ReentrantLock looking = new ReentrantLock();
    private Deadline nextLook = Deadline.after(Duration.ZERO);
    private volatile Optional<String> cause = Optional.empty();

    HealthEndpoints(Runs runs) {
        this.runs = runs;
    }

    /** A restart mends neither a store, a disk nor a backend, and would cut a drain short, so this asks about none. */
    static void answerAlive(ApiExchange exchange) throws IOException {
        exchange.sendJson(HttpStatus.OK_200, OK);
    }

    void answerHealth(ApiExchange exchange) throws IOException {
        if (looking.tryLock()) {
            try {
                if (nextLook.passed()) {
                    cause = runs.health().cause();
                    nextLook = Deadline.after(FRESH_FOR);
                }
            } finally {
                looking.unlock();
            }
        }
        Optional<String> down = cause;
        if (down.isPresent()) {
            throw ApiError.UNAVAILABLE.because(down.get());
        }
        exchange.sendJson(HttpStatus.OK_200, OK);
    }
}
