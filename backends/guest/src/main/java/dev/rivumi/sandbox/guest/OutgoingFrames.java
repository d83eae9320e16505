package dev.rivumi.sandbox.guest;

import java.io.IOException;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** The frames on their way to the guest. One thread writes them, so that no caller can be stuck in a write. */
final class OutgoingFrames {
    private static final int FIRST_BUFFER = 4 << 10;

    private final boolean acknowledged;
    private final int maxInFlight;
    private final int maxQueued;
    private ByteBuffer queued = ByteBuffer.allocate(FIRST_BUFFER);
    private int inFlight;
    private boolean closed;

    /** If the guest acknowledges bytes, the window is the most that may be on their way to it. */
    OutgoingFrames(int window, boolean acknowledged) {
        this.acknowledged = acknowledged;
        maxInFlight = window;
        maxQueued = window / 2;
    }

    /** Queues a frame once there is room. Returns false if the budget ran out or the outbox is closed. */
    synchronized boolean put(Frame.Type type, int channel, ByteBuffer payload, WaitBudget budget) {
        while (!closed && queued.position() >= maxQueued) {
            if (!budget.await(this)) {
                return false;
            }
        }
        budget.earn(Frame.HEADER + payload.remaining());
        putNow(type, channel, payload);
        return !closed;
    }

    /** Queues a frame whatever is queued already. Only for those that a channel sends once. */
    synchronized void putNow(Frame.Type type, int channel, ByteBuffer payload) {
        if (closed) {
            return;
        }
        int needed = queued.position() + Frame.HEADER + payload.remaining();
        if (needed > queued.capacity()) {
            int doubled = Math.min(2 * queued.capacity(), maxQueued + Frame.MAX_COST);
            queued = ByteBuffer.allocate(Math.max(needed, doubled)).put(queued.flip());
        }
        if (queued.position() == 0) {
            notifyAll();
        }
        Frame.write(queued, type, channel, payload);
    }

    synchronized void acknowledge(int bytes) throws ProtocolException {
        if (bytes <= 0 || bytes > inFlight) {
            throw new ProtocolException("an acknowledgement of bytes that were not sent");
        }
        inFlight -= bytes;
        notifyAll();
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }

    /** Writes frames until the outbox is closed. */
    void drainTo(OutputStream out) throws IOException, InterruptedException {
        ByteBuffer batch = ByteBuffer.allocate(FIRST_BUFFER).flip();
        while (true) {
            int size;
            synchronized (this) {
                while (!closed && (inFlight == maxInFlight || (!batch.hasRemaining() && queued.position() == 0))) {
                    wait();
                }
                if (closed) {
                    return;
                }
                if (!batch.hasRemaining()) {
                    ByteBuffer spare = batch.clear();
                    batch = queued.flip();
                    queued = spare;
                    notifyAll();
                }
                size = Math.min(batch.remaining(), maxInFlight - inFlight);
                inFlight += acknowledged ? size : 0;
            }
            out.write(batch.array(), batch.position(), size);
            out.flush();
            batch.position(batch.position() + size);
        }
    }
}
