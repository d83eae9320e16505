package dev.rivumi.sandbox.guest;

import dev.rivumi.sandbox.Output;
import java.time.Duration;

/** What a started command has written to one stream since it was last asked. Thread-safe. */
final class UnreadOutput implements AutoCloseable {
    private final int maxBytes;
    private Output.Collector unread;
    private boolean hasNews;
    private boolean ended;

    UnreadOutput(int maxBytes) {
        this.maxBytes = maxBytes;
        this.unread = Output.collector(maxBytes);
    }

    synchronized void add(byte[] bytes) {
        unread.add(bytes, 0, bytes.length);
        hasNews = true;
        notifyAll();
    }

    synchronized Output take(Duration wait) {
        Patience patience = new Patience(wait.compareTo(CommandRun.LONGEST) < 0 ? wait : CommandRun.LONGEST);
        for (boolean waiting = true; waiting && !hasNews && !ended; ) {
            waiting = patience.await(this);
        }
        Output taken = unread.toOutput();
        unread = Output.collector(maxBytes);
        hasNews = false;
        return taken;
    }

    @Override
    public synchronized void close() {
        ended = true;
        notifyAll();
    }
}
