package dev.rivumi.server;

import java.time.Duration;

/** What clients may cost the server. */
record ServerLimits(
        int maxWatchers, long maxHeapBytes, long maxRequestBytes, Duration heartbeat, Duration idleTimeout) {
    /** Calls with a valid key that are being read, worked on or answered. */
    static final int MAX_CALLS = 512;

    /** What any call may hold without drawing on {@link #maxHeapBytes}, so that large calls never starve small ones. */
    static final int FREE_BYTES = 64 << 10;

    /** What one request may take of the heap while it is read. Storing and running it take about as much again. */
    static final long MAX_REQUEST_HEAP_BYTES = Runtime.getRuntime().maxMemory() / 5 * 2;

    /** What the bodies being read may put in temporary files together, each beyond {@link #FREE_BYTES}. */
    static final long MAX_SPOOLED_BYTES = 1L << 30;
}
