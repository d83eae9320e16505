package dev.rivumi.server;

import dev.rivumi.run.Runs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;

/**
 * Serves the HTTP API over any {@link Runs}, which it borrows and never closes. It speaks plain HTTP, so put a TLS proxy
 * in front before it leaves loopback. Thread-safe.
 */
public final class RivumiServer implements AutoCloseable {
    private final JettyApiServer http;

    private RivumiServer(JettyApiServer http) {
        this.http = http;
    }

    /** Returns a builder for a free port on loopback. It needs at least one key. */
    public static Builder builder(Runs runs) {
        return new Builder(runs);
    }

    /** Returns where it listens, such as {@code http://127.0.0.1:8080}. */
    public URI url() {
        return http.url();
    }

    /**
     * Stops listening, lets go of event streams and waiters, and gives other calls 5 s to finish. Runs go on. For
     * waiters to get the results of a draining runtime, close that first. Calling it again does nothing.
     */
    @Override
    public void close() {
        http.close();
    }

    /** Builds a server. Each method throws {@link IllegalArgumentException} for a bad value. Not thread-safe. */
    public static final class Builder {
        private static final int MOST_WATCHERS = 30_000;

        private final Runs runs;
        private BearerKeys keys = BearerKeys.NONE;
        private InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        private int maxWatchers = 1_024;
        private long maxHeapBytes = Runtime.getRuntime().maxMemory() / 4;
        private Duration heartbeat = Duration.ofSeconds(10);
        private Duration idleTimeout = Duration.ofSeconds(30);

        private Builder(Runs runs) {
            this.runs = Objects.requireNonNull(runs, "runs");
        }

        /**
         * Adds a bearer key, whose holder submits and sees the runs of that owner alone. An owner may have several, so
         * that they can rotate. White space around a key is ignored, and only its digest is kept.
         */
        public Builder key(String owner, String key) {
            keys = keys.with(owner, key);
            return this;
        }

        /** Sets the port; 0, the default, picks a free one. */
        public Builder port(int port) {
            return address(new InetSocketAddress(address.getAddress(), port));
        }

        /** Sets the interface and port, in place of loopback. */
        public Builder address(InetSocketAddress address) {
            if (address.isUnresolved()) {
                throw new IllegalArgumentException("Cannot resolve " + address + ". Give an address of this host.");
            }
            this.address = address;
            return this;
        }

        /** Sets how many event streams and waiting calls may be open, at a thread each; 1,024 by default. */
        public Builder maxWatchers(int count) {
            if (count < 1 || count > MOST_WATCHERS) {
                throw new IllegalArgumentException(
                        "maxWatchers must be from 1 to " + MOST_WATCHERS + ", not " + count + ".");
            }
            maxWatchers = count;
            return this;
        }

        /**
         * Sets how many bytes the requests being read and the results being sent may hold together; a quarter of the
         * JVM's heap by default. The oldest of them may pass the bound, so one that is larger still gets through.
         */
        public Builder maxHeapBytes(long bytes) {
            if (bytes < 1) {
                throw new IllegalArgumentException("maxHeapBytes must be at least 1, not " + bytes + ".");
            }
            maxHeapBytes = bytes;
            return this;
        }

        /** Sets how long an event stream stays silent before it sends a comment; 10 s by default. */
        public Builder heartbeat(Duration interval) {
            heartbeat = withinRange("heartbeat", interval);
            return this;
        }

        /** Sets how long a client may neither send nor take what is due; 30 s by default. */
        public Builder idleTimeout(Duration timeout) {
            idleTimeout = withinRange("idleTimeout", timeout);
            return this;
        }

        /**
         * Starts listening.
         *
         * @throws IllegalStateException if no key was added
         * @throws IOException if the address is taken or is not this host's
         */
        public RivumiServer start() throws IOException {
            if (keys.ownerCount() == 0) {
                throw new IllegalStateException(
                        "The server does not start without a key. Add one with key(owner, key).");
            }
            ServerLimits limits = new ServerLimits(
                    maxWatchers, maxHeapBytes, runs.validator().policy().maxRequestBytes(), heartbeat, idleTimeout);
            return new RivumiServer(new JettyApiServer(address, runs, keys, limits));
        }

        private static Duration withinRange(String name, Duration value) {
            if (value.compareTo(Duration.ofMillis(10)) < 0 || value.compareTo(Duration.ofHours(1)) > 0) {
                throw new IllegalArgumentException(name + " must be from 10 ms to an hour, not " + value + ".");
            }
            return value;
        }
    }
}
