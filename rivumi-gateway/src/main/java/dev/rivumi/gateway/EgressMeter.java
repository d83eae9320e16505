package dev.rivumi.gateway;

import dev.rivumi.gateway.net.Refusal;
import java.util.concurrent.atomic.AtomicLong;

/** Counts what one sandbox has used of its egress caps. Thread-safe. */
final class EgressMeter {
    private final Egress egress;
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong connections = new AtomicLong();

    EgressMeter(Egress egress) {
        this.egress = egress;
    }

    /** Counts bytes before they are passed on. */
    void count(long more) throws Refusal {
        if (bytes.addAndGet(more) > egress.maxBytes()) {
            throw new Refusal(
                    403,
                    "too_many_bytes",
                    "The sandbox has used up its " + egress.maxBytes() + " bytes of egress. The operator can allow "
                            + "more with Egress.withMaxBytes.");
        }
    }

    void countConnection() throws Refusal {
        count(0);
        if (connections.incrementAndGet() > egress.maxConnections()) {
            throw new Refusal(
                    403,
                    "too_many_connections",
                    "The sandbox has used up its " + egress.maxConnections() + " proxy connections. The operator can "
                            + "allow more with Egress.withMaxConnections.");
        }
    }
}
