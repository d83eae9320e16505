package dev.rivumi.gateway.model;

import dev.rivumi.gateway.http.AttemptId;
import dev.rivumi.gateway.http.Refusal;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;

/**
 * Bounds the heap that model requests take between their first byte and the provider. Each run has a small allowance of
 * its own, which no other can use up, and takes the rest from a shared pool.
 */
final class RequestMemory {
    private static final int OWN_BYTES = 2 << 20;
    private static final int POOL_IN_REQUESTS = 4;
    /** How much larger than its text a JSON tree may be, roughly. */
    private static final int TREE_FACTOR = 16;

    /** Parses a body. */
    @FunctionalInterface
    interface Parser<T> {
        T parse() throws Refusal;
    }

    private final int maxRequestBytes;
    private final Map<AttemptId, Long> heldByRun = new HashMap<>();
    private final Semaphore parsing;
    private long pool;

    RequestMemory(int maxRequestBytes) {
        this.maxRequestBytes = maxRequestBytes;
        this.pool = (long) POOL_IN_REQUESTS * maxRequestBytes;
        this.parsing = new Semaphore(maxRequestBytes, true);
    }

    Lease lease(AttemptId attempt) {
        return new Lease(attempt);
    }

    /** Changes what a run holds, if that is within the limits. */
    private synchronized boolean change(AttemptId attempt, long bytes) {
        long before = heldByRun.getOrDefault(attempt, 0L);
        long after = before + bytes;
        long fromPool = Math.max(0, after - OWN_BYTES) - Math.max(0, before - OWN_BYTES);
        if (after > Math.max(maxRequestBytes, OWN_BYTES) || fromPool > pool) {
            return false;
        }
        pool -= fromPool;
        if (after == 0) {
            heldByRun.remove(attempt);
        } else {
            heldByRun.put(attempt, after);
        }
        return true;
    }

    /** The memory of one request. For one thread; closing it twice is harmless. */
    final class Lease implements AutoCloseable {
        private final AttemptId attempt;
        private long held;

        private Lease(AttemptId attempt) {
            this.attempt = attempt;
        }

        void requireFits(long bytes) throws Refusal {
            if (bytes > maxRequestBytes) {
                throw new Refusal(
                        413,
                        "request_too_large",
                        "The request is larger than the gateway takes. The operator can allow more with "
                                + "GatewayLimits.withMaxRequestBytes.");
            }
        }

        void growTo(long bytes) throws Refusal {
            requireFits(bytes);
            if (!change(attempt, bytes - held)) {
                throw new Refusal(
                        429,
                        "too_much_at_once",
                        "Too many large requests are on their way at once. Try again; the operator can allow more "
                                + "with GatewayLimits.withMaxRequestBytes.");
            }
            held = bytes;
        }

        /** Takes its turn at parsing, which small bodies do together and large ones alone. A turn needs only CPU. */
        <T> T parse(Parser<T> parser) throws Refusal {
            int weight = (int) Math.min(held * TREE_FACTOR, maxRequestBytes);
            parsing.acquireUninterruptibly(weight);
            try {
                return parser.parse();
            } finally {
                parsing.release(weight);
            }
        }

        @Override
        public void close() {
            change(attempt, -held);
            held = 0;
        }
    }
}
