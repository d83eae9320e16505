package dev.rivumi.gateway;

import java.time.Duration;

/** The caps that {@link Gateway.Builder} describes. */
record Limits(int maxRequestBytes, long maxReplyBytes, Duration idleTimeout, int maxConnectionsPerRun) {}
