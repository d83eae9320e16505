package dev.rivumi.sandbox.guest;

import dev.rivumi.sandbox.internal.SandboxThreads;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One operation on a link. One thread takes its frames, and another may send. */
final class Channel implements AutoCloseable {
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0).asReadOnlyBuffer();

    /** The least credit for bulk bytes. Towards a port it takes no heap, and tunnel.c has it too. */
    private static final int BULK_WINDOW = 1 << 20;

    /** The guest sends while it has any credit at all, and ends a channel without it. */
    private static final int OVERDRAFT = Frame.MAX_COST + (8 << 10);

    private final GuestLink link;
    private final int id;
    private final Deque<Frame> inbox = new ArrayDeque<>();
    private final Deque<byte[]> spares = new ArrayDeque<>();
    private final int hostWindow;
    private int guestCredit;
    private int hostCredit;
    private int creditEvery = 64 << 10;
    private int owed;
    private boolean ended;
    private boolean cancelled;
    private boolean hungUp;
    private boolean inputClosed;

    Channel(GuestLink link, int id, Frame.Type request) {
        this.link = link;
        this.id = id;
        this.guestCredit = link.window() / 2;
        this.hostWindow = request == Frame.Type.CONNECT ? Math.max(BULK_WINDOW, link.window()) : link.window();
        this.hostCredit = hostWindow;
    }

    int id() {
        return id;
    }

    /** Called by the link's reader; never waits. */
    synchronized void deliver(Frame frame) throws ProtocolException {
        if (frame.type() == Frame.Type.CREDIT) {
            if (frame.number() <= 0 || frame.number() > hostWindow - hostCredit) {
                throw new ProtocolException("credit for bytes that were not sent");
            }
            hostCredit += frame.number();
        } else if (frame.type() == Frame.Type.INPUT_CLOSED) {
            if (inputClosed) {
                throw new ProtocolException("the same input closed twice");
            }
            inputClosed = true;
        } else {
            guestCredit -= frame.cost();
            if (guestCredit < -OVERDRAFT) {
                throw new ProtocolException("more than its credit");
            }
            ended |= frame.type() == Frame.Type.END;
            inbox.add(frame);
        }
        notifyAll();
    }

    /** Takes back a payload that nobody will read again. Reusing it keeps bulk bytes in the processor's cache. */
    synchronized void recycle(byte[] payload) {
        if (payload.length == Frame.MAX_PAYLOAD) {
            spares.push(payload);
        }
    }

    synchronized byte @Nullable [] takeSpare() {
        return spares.poll();
    }

    synchronized void wake() {
        notifyAll();
    }

    /** Returns whether the guest has ended the channel, though frames may remain to be taken. */
    synchronized boolean hasEnded() {
        return ended;
    }

    /** Returns the next frame, which must be of one of the types, or null if the budget runs out or this side has hung up. */
    @Nullable
    Frame poll(WaitBudget budget, Frame.Type... expected) {
        SandboxThreads.checkInterrupt();
        Frame frame;
        int repaid = 0;
        synchronized (this) {
            while ((frame = inbox.poll()) == null) {
                link.checkOpen();
                if (hungUp || !budget.await(this)) {
                    return null;
                }
            }
            owed += frame.cost();
            if (owed >= creditEvery && !ended && !cancelled) {
                repaid = owed;
                owed = 0;
            }
        }
        if (repaid > 0) {
            grant(repaid);
        }
        for (Frame.Type type : expected) {
            if (frame.type() == type) {
                return frame;
            }
        }
        throw link.violation(frame.type() + " where " + List.of(expected) + " belongs");
    }

    /** Returns the next frame, giving the sandbox up if the budget runs out. */
    Frame take(WaitBudget budget, Frame.Type... expected) {
        Frame frame = poll(budget, expected);
        if (frame == null) {
            throw link.unresponsive();
        }
        budget.earn(frame.payload().length);
        return frame;
    }

    /** Lets the guest run well ahead of a reader of bulk bytes, and repays it in fewer frames. */
    void readAhead() {
        int credit = Math.max(BULK_WINDOW, link.window());
        synchronized (this) {
            creditEvery = credit / 2;
        }
        grant(credit);
    }

    /** Lets the guest send this much more. */
    private void grant(int credit) {
        synchronized (this) {
            guestCredit += credit;
        }
        send(Frame.Type.CREDIT, ByteBuffer.allocate(4).putInt(0, credit), link.newBudget());
    }

    /** Sends a frame that the guest handles at once, and so needs no credit. */
    void send(Frame.Type type, ByteBuffer payload, WaitBudget budget) {
        if (!link.outbox().put(type, id, payload, budget)) {
            throw link.unresponsive();
        }
    }

    void sendEof(WaitBudget budget) {
        send(Frame.Type.EOF, NOTHING.duplicate(), budget);
    }

    /** Sends bytes for a process to read, whenever it has room for them. Returns false if it reads no more. */
    boolean sendData(ByteBuffer payload) {
        synchronized (this) {
            while (hostCredit < payload.remaining() && !ended && !cancelled && !inputClosed) {
                link.checkOpen();
                WaitBudget.endless().await(this);
            }
            if (ended || cancelled || inputClosed) {
                return false;
            }
            hostCredit -= payload.remaining();
        }
        send(Frame.Type.DATA, payload, link.newBudget());
        return true;
    }

    /** Waits for the guest to end the channel, or for the sandbox to end. Returns false if the budget runs out. */
    synchronized boolean awaitEnd(WaitBudget budget) {
        while (!ended && !link.hasEnded()) {
            if (!budget.await(this)) {
                return false;
            }
        }
        return true;
    }

    /** Sends a frame about a command that may have ended, with the sandbox or by itself. */
    void sendIfOpen(Frame.Type type, List<String> words) {
        if (!hasEnded() && !link.hasEnded()) {
            send(type, Frame.words(words), link.newBudget());
        }
    }

    /** Closes after what was sent has been delivered, and wakes whoever waits for a frame. Never waits. */
    synchronized void hangUp() {
        hungUp = true;
        if (!ended && !cancelled) {
            link.outbox().putNow(Frame.Type.EOF, id, NOTHING.duplicate());
        }
        close();
    }

    /** Asks the guest to end the channel, unless it has. Never waits. */
    @Override
    public void close() {
        synchronized (this) {
            if (ended || cancelled) {
                return;
            }
            cancelled = true;
            notifyAll();
        }
        link.outbox().putNow(Frame.Type.CANCEL, id, NOTHING.duplicate());
    }
}
