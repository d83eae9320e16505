package dev.rivumi.request;

import dev.rivumi.core.internal.ServerHooks;

/** Estimates the heap that a request takes while it is read. Content goes to disk, so it hardly counts. */
final class HeapMeter {
    /** An entry, its digest and its place, and the keys by which its path is sorted. */
    private static final int BYTES_PER_FILE = 320;
    /** What a spool keeps before it turns to the disk. */
    private static final int SPOOLED_IN_HEAP = 128 << 10;

    private static final int REPORT_EVERY = 4 << 10;

    private final ServerHooks server;
    private long total;
    private long reported;
    private long spooled;

    HeapMeter(ServerHooks server) {
        this.server = server;
    }

    void add(long bytes) {
        total += bytes;
        if (total - reported >= REPORT_EVERY) {
            reported = total;
            server.hold(total);
        }
    }

    void addFile() {
        add(BYTES_PER_FILE);
    }

    void addSpooled(long bytes) {
        long inHeap = Math.min(bytes, SPOOLED_IN_HEAP - spooled);
        spooled += inHeap;
        add(inHeap);
    }
}
