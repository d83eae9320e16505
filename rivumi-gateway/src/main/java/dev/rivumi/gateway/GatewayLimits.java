package dev.rivumi.gateway;

import dev.rivumi.gateway.http.LimitValues;
import java.time.Duration;

/** What one run may cost the gateway in memory, connections and waiting. Immutable. */
public final class GatewayLimits {
    final LimitValues values;

    private GatewayLimits(int maxRequestBytes, long maxReplyBytes, Duration idleTimeout, int maxConnectionsPerRun) {
        values = new LimitValues(maxRequestBytes, maxReplyBytes, idleTimeout, maxConnectionsPerRun);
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
        return new GatewayLimits(bytes, values.maxReplyBytes(), values.idleTimeout(), values.maxConnectionsPerRun());
    }

    /** Caps a model's reply after decompression; 128 MiB by default. One event, or a whole reply, has 16 MiB. */
    public GatewayLimits withMaxReplyBytes(long bytes) {
        return new GatewayLimits(values.maxRequestBytes(), bytes, values.idleTimeout(), values.maxConnectionsPerRun());
    }

    /**
     * Sets how long either side may stay silent or stop reading, and how long a model request may take to arrive. The
     * default is ten minutes, since a model may think that long before a reply that is not streamed.
     */
    public GatewayLimits withIdleTimeout(Duration timeout) {
        return new GatewayLimits(
                values.maxRequestBytes(), values.maxReplyBytes(), timeout, values.maxConnectionsPerRun());
    }

    /** Caps the connections open on one entrance, and the model calls that one run has open; 512 by default. */
    public GatewayLimits withMaxConnectionsPerRun(int connections) {
        return new GatewayLimits(values.maxRequestBytes(), values.maxReplyBytes(), values.idleTimeout(), connections);
    }
}
