package dev.rivumi.gateway;

import java.time.Duration;

/** What one run may cost the gateway in memory, connections and waiting. Immutable. */
public final class GatewayLimits {
    private final int maxRequestBytes;
    private final long maxReplyBytes;
    private final Duration idleTimeout;
    private final int maxConnectionsPerRun;

    private GatewayLimits(int maxRequestBytes, long maxReplyBytes, Duration idleTimeout, int maxConnectionsPerRun) {
        requirePositive(maxRequestBytes, "maxRequestBytes");
        requirePositive(maxReplyBytes, "maxReplyBytes");
        requirePositive(idleTimeout.toMillis(), "idleTimeout");
        requirePositive(maxConnectionsPerRun, "maxConnectionsPerRun");
        this.maxRequestBytes = maxRequestBytes;
        this.maxReplyBytes = maxReplyBytes;
        this.idleTimeout = Duration.ofMillis(Math.min(idleTimeout.toMillis(), Integer.MAX_VALUE));
        this.maxConnectionsPerRun = maxConnectionsPerRun;
    }

    /** Returns the defaults, which each {@code with} method states. */
    public static GatewayLimits defaults() {
        int maxRequestBytes = (int) Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 16);
        return new GatewayLimits(maxRequestBytes, 128 << 20, Duration.ofMinutes(10), 512);
    }

    /**
     * Caps a model request, and all that one run is sending at once. The default is 32 MiB, or a sixteenth of the heap
     * if that is less.
     */
    public GatewayLimits withMaxRequestBytes(int bytes) {
        return new GatewayLimits(bytes, maxReplyBytes, idleTimeout, maxConnectionsPerRun);
    }

    /** Caps a model's reply after decompression; 128 MiB by default. One event, or a whole reply, has 16 MiB. */
    public GatewayLimits withMaxReplyBytes(long bytes) {
        return new GatewayLimits(maxRequestBytes, bytes, idleTimeout, maxConnectionsPerRun);
    }

    /**
     * Sets how long either side may stay silent or stop reading, and how long a model request may take to arrive. The
     * default is ten minutes, since a model may think that long before a reply that is not streamed.
     */
    public GatewayLimits withIdleTimeout(Duration timeout) {
        return new GatewayLimits(maxRequestBytes, maxReplyBytes, timeout, maxConnectionsPerRun);
    }

    /** Caps the connections open on one entrance, and the model calls that one run has open; 512 by default. */
    public GatewayLimits withMaxConnectionsPerRun(int connections) {
        return new GatewayLimits(maxRequestBytes, maxReplyBytes, idleTimeout, connections);
    }

    int maxRequestBytes() {
        return maxRequestBytes;
    }

    long maxReplyBytes() {
        return maxReplyBytes;
    }

    Duration idleTimeout() {
        return idleTimeout;
    }

    int maxConnectionsPerRun() {
        return maxConnectionsPerRun;
    }

    private static void requirePositive(long value, String name) {
        if (value <= 0) {
            throw new IllegalArgumentException(name + " must be positive.");
        }
    }
}
