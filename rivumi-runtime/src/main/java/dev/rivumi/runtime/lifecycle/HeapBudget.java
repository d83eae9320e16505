package dev.rivumi.runtime.lifecycle;

import dev.rivumi.request.RunRequest;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the heap that running runs hold. A request's share is known before it is claimed. Changes are not, so one run
 * at a time may overdraw for them; without that, runs that fill the budget would wait for each other. Thread-safe.
 */
public final class HeapBudget {
    private static final int BYTES_PER_FILE = 512;
    private static final int BYTES_PER_RUN = 64 << 10;

    /** A changed file is held as bytes, and as text while the patch is built and stored. */
    private static final int COPIES_OF_A_CHANGE = 4;

    private final long maxBytes;
    private long usedBytes;
    private @Nullable Share overdrawing;

    public HeapBudget(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    public static long weigh(RunRequest request) {
        return BYTES_PER_RUN
                + 2L * request.instruction().length()
                + request.totalBytes()
                + (long) BYTES_PER_FILE * request.files().size();
    }

    /** Returns the weight of the heaviest request that may start now: any, if nothing is running. */
    public synchronized long freeBytes() {
        return usedBytes == 0 ? Long.MAX_VALUE : maxBytes - usedBytes;
    }

    public synchronized Share take(long bytes) {
        usedBytes += bytes;
        return new Share(bytes);
    }

    /** What one run holds. */
    public final class Share implements AutoCloseable {
        private long requestBytes;
        private long changeBytes;
        private boolean closed;

        private Share(long requestBytes) {
            this.requestBytes = requestBytes;
        }

        /** Waits for room for a changed file. Returns false if this run's changes alone would pass the bound. */
        boolean addChange(long fileBytes) throws InterruptedException {
            long bytes = COPIES_OF_A_CHANGE * fileBytes;
            synchronized (HeapBudget.this) {
                while (!closed && changeBytes + bytes <= maxBytes) {
                    boolean fits = usedBytes + bytes <= maxBytes;
                    if (fits || overdrawing == null || overdrawing == this) {
                        overdrawing = fits ? overdrawing : this;
                        changeBytes += bytes;
                        usedBytes += bytes;
                        return true;
                    }
                    HeapBudget.this.wait();
                }
                return false;
            }
        }

        @Override
        public void close() {
            synchronized (HeapBudget.this) {
                usedBytes -= requestBytes + changeBytes;
                requestBytes = 0;
                changeBytes = 0;
                closed = true;
                overdrawing = overdrawing == this ? null : overdrawing;
                HeapBudget.this.notifyAll();
            }
        }
    }
}
