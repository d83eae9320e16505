package dev.rivumi.gateway.egress;

import dev.rivumi.gateway.http.Refusal;
import java.util.concurrent.atomic.AtomicLong;

/** Counts what one run has used of its egress caps. Thread-safe. */
public final class EgressMeter {
    private final EgressRules egress;
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong connections = new AtomicLong();

    public EgressMeter(EgressRules egress) {
        this.egress = egress;
    }

    /** Counts bytes before they are passed on. */
    void count(long more) throws Refusal {
        requireWithinCap(bytes.addAndGet(more));
    }

    /** Refuses early, while a readable answer is still possible, what is known to be too large. */
    void requireRoomFor(long more) throws Refusal {
        requireWithinCap(bytes.get() + Math.min(more, Long.MAX_VALUE / 2));
    }

    private void requireWithinCap(long total) throws Refusal {
        if (total > egress.maxBytes()) {
            throw new Refusal(
                    403,
                    "too_many_bytes",
                    "This would take the run past its " + egress.maxBytes()
                            + " bytes of egress. The operator can allow " + "more with Egress.withMaxBytes.");
        }
    }

    void countConnection() throws Refusal {
        count(0);
        if (connections.incrementAndGet() > egress.maxConnections()) {
            throw new Refusal(
                    403,
                    "too_many_connections",
                    "The run has used up its " + egress.maxConnections() + " proxy connections. The operator can "
                            + "allow more with Egress.withMaxConnections.");
        }
    }
}
