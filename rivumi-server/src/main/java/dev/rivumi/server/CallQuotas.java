package dev.rivumi.server;

import java.time.Duration;

/** Bounds what callers with a key cost. Watchers are counted apart, so they never take the place of other calls. */
final class CallQuotas {
    private final Quota calls;
    private final Quota watchers;
    private final Quota heap;
    private final Quota disk;
    private final Duration maxWait;

    CallQuotas(ServerLimits limits, long owners) {
        calls = new Quota("calls", ServerLimits.MAX_CALLS, owners);
        watchers = new Quota("event streams and waiting calls", limits.maxWatchers(), owners);
        heap = new Quota("large requests and results", limits.maxHeapBytes(), owners);
        disk = new Quota("large uploads", ServerLimits.MAX_SPOOLED_BYTES, owners);
        maxWait = limits.idleTimeout();
    }

    Caller admit(String owner) {
        Caller caller = new Caller(owner);
        caller.call.growTo(1);
        return caller;
    }

    /** One admitted call. Each method that takes more refuses as {@code server_busy} if there is none. */
    final class Caller implements AutoCloseable {
        private final String owner;
        private final Quota.Share call;
        private final Quota.Share watcher;
        private final Quota.Share bytes;
        private final Quota.Share spooled;
        private long waitLeftNanos = maxWait.toNanos();

        private Caller(String owner) {
            this.owner = owner;
            call = calls.share(owner);
            watcher = watchers.share(owner);
            bytes = heap.share(owner);
            spooled = disk.share(owner);
        }

        String owner() {
            return owner;
        }

        /** Accounts for all the bytes that the call now has in the heap. */
        void hold(long total) {
            bytes.growTo(total - ServerLimits.FREE_BYTES);
        }

        /** Does as {@link #hold} for a body, which can wait for room because the rest of it is still with the client. */
        void receive(long total) {
            if (total > ServerLimits.MAX_REQUEST_HEAP_BYTES) {
                throw ApiError.REQUEST_TOO_LARGE.because("The request lists more than this server's heap can hold."
                        + " Send fewer files, or have the operator raise -Xmx.");
            }
            waitLeftNanos = bytes.growTo(total - ServerLimits.FREE_BYTES, waitLeftNanos);
        }

        /** Accounts for all the bytes of a body that has its content put in temporary files. It too can wait. */
        void spool(long total) {
            waitLeftNanos = spooled.growTo(total - ServerLimits.FREE_BYTES, waitLeftNanos);
        }

        void reserveWatch() {
            watcher.growTo(1);
        }

        /** Trades all that it holds for a watcher's place. */
        void beginWatch() {
            reserveWatch();
            call.close();
            bytes.close();
            spooled.close();
        }

        @Override
        public void close() {
            call.close();
            watcher.close();
            bytes.close();
            spooled.close();
        }
    }
}
