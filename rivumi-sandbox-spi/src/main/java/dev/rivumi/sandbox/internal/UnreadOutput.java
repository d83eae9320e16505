package dev.rivumi.sandbox.internal;

import dev.rivumi.sandbox.Output;
import dev.rivumi.sandbox.RunningCommand;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** What a {@link RunningCommand} has written to one stream since it was last read, for backends to feed. Thread-safe. */
public final class UnreadOutput implements AutoCloseable {
    private final int maxBytes;
    private Output.Collector unread;
    private boolean hasNews;
    private boolean ended;

    /** Creates one that keeps at most this many unread bytes. */
    public UnreadOutput(int maxBytes) {
        this.maxBytes = maxBytes;
        this.unread = Output.collector(maxBytes);
    }

    /** Adds the next bytes of the stream. Never waits. */
    public synchronized void add(byte[] bytes) {
        unread.add(bytes, 0, bytes.length);
        hasNews = true;
        notifyAll();
    }

    /** Takes what is unread, as {@link RunningCommand#readStdout} describes. */
    public synchronized Output take(Duration wait) {
        long began = System.nanoTime();
        long allowed = TimeUnit.NANOSECONDS.convert(wait);
        try {
            for (long left = allowed; left > 0 && !hasNews && !ended; left = allowed - (System.nanoTime() - began)) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            throw SandboxThreads.interrupted();
        }
        Output taken = unread.toOutput();
        unread = Output.collector(maxBytes);
        hasNews = false;
        return taken;
    }

    /** Ends the stream, so that nobody waits for more. */
    @Override
    public synchronized void close() {
        ended = true;
        notifyAll();
    }
}
