package dev.rivumi.runtime.sandboxes;

import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** When a sandbox was last used by whoever holds it. Thread-safe. */
public final class IdleTimer {
    private final LongSupplier nanoTime;
    private final long began;
    private int calls;
    private long last;
    private long longestIdleTime;

    IdleTimer(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        began = nanoTime.getAsLong();
        last = began;
    }

    public Duration age() {
        return Duration.ofNanos(nanoTime.getAsLong() - began);
    }

    /** Returns how long it has been idle now. */
    public synchronized Duration idleTime() {
        return Duration.ofNanos(calls == 0 ? nanoTime.getAsLong() - last : 0);
    }

    /** Returns the longest that it has been idle, so that a use which comes too late does not hide that. */
    public synchronized Duration longestIdleTime() {
        longestIdleTime = Math.max(longestIdleTime, idleTime().toNanos());
        return Duration.ofNanos(longestIdleTime);
    }

    void noteUse() {
        count(0);
    }

    public <T> T during(Supplier<T> call) {
        count(1);
        try {
            return call.get();
        } finally {
            count(-1);
        }
    }

    /** Returns a stream of which each read is a use. */
    InputStream of(InputStream stream) {
        return new FilterInputStream(stream) {
            @Override
            public int read() throws IOException {
                noteUse();
                return in.read();
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                noteUse();
                return in.read(into, offset, length);
            }
        };
    }

    /** Returns a stream of which each write is a use. */
    OutputStream of(OutputStream stream) {
        return new FilterOutputStream(stream) {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value});
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                noteUse();
                out.write(bytes, offset, length);
            }
        };
    }

    private synchronized void count(int change) {
        longestIdleTime();
        calls += change;
        last = nanoTime.getAsLong();
    }
}
