package dev.rivumi.gateway.http;

import java.time.Duration;

/** The values of a {@code GatewayLimits}. */
public record LimitValues(int maxRequestBytes, long maxReplyBytes, Duration idleTimeout, int maxConnectionsPerRun) {
    public LimitValues {
        requirePositive(maxRequestBytes, "maxRequestBytes");
        requirePositive(maxReplyBytes, "maxReplyBytes");
        requirePositive(idleTimeout.toMillis(), "idleTimeout");
        requirePositive(maxConnectionsPerRun, "maxConnectionsPerRun");
        idleTimeout = Duration.ofMillis(Math.min(idleTimeout.toMillis(), Integer.MAX_VALUE));
    }

    private static void requirePositive(long value, String name) {
        if (value <= 0) {
            throw new IllegalArgumentException(name + " must be positive.");
        }
    }
}
