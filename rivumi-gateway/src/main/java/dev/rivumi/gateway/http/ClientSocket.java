package dev.rivumi.gateway.http;

import dev.rivumi.jetty.io.ManagedSelector;
import dev.rivumi.jetty.io.SocketChannelEndPoint;
import dev.rivumi.jetty.util.BufferUtil;
import dev.rivumi.jetty.util.thread.Scheduler;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A connection from a sandbox or an agent. Closing it, from any thread, also cancels the upstream work done for it. */
public final class ClientSocket extends SocketChannelEndPoint {
    /** What a socket came in through: a sandbox's entrance, or the TCP port. */
    public interface Owner {
        /** Takes a socket that has opened, or returns false to have it closed. */
        boolean adopt(ClientSocket socket);

        void forget(ClientSocket socket);

        /** Says whether a run with a valid token is using the socket. */
        default void setInUse(ClientSocket socket, boolean inUse) {}
    }

    private final Owner owner;
    private final AtomicReference<@Nullable Runnable> cancel = new AtomicReference<>();
    private final Object watchLock = new Object();
    private boolean watched;
    private boolean lostInput;

    ClientSocket(SocketChannel channel, ManagedSelector selector, SelectionKey key, Scheduler scheduler, Owner owner) {
        super(channel, selector, key, scheduler);
        this.owner = owner;
    }

    public Owner owner() {
        return owner;
    }

    /** Replaces what is run when the socket closes, and runs it now if it has. */
    public void cancelOnClose(@Nullable Runnable action) {
        cancel.set(action);
        if (!isOpen()) {
            runCancel();
        }
    }

    /** From now on {@link #closeIfClientLeft} may read. Jetty does not between a request's body and its reply's end. */
    public void startWatching() {
        synchronized (watchLock) {
            watched = true;
        }
    }

    /** Returns whether the socket can serve another request. */
    boolean stopWatching() {
        synchronized (watchLock) {
            watched = false;
            return !lostInput;
        }
    }

    /** Notices a client that hung up while the provider is silent, which no write would. */
    public void closeIfClientLeft() {
        synchronized (watchLock) {
            if (!watched || lostInput) {
                return;
            }
            try {
                ByteBuffer oneByte = BufferUtil.allocate(1);
                int read = fill(oneByte);
                lostInput = read > 0;
                if (read >= 0) {
                    return;
                }
            } catch (IOException e) {
                lostInput = true;
            }
        }
        close();
    }

    @Override
    public void onOpen() {
        super.onOpen();
        if (!owner.adopt(this)) {
            close();
        }
    }

    @Override
    public void onClose(@Nullable Throwable cause) {
        super.onClose(cause);
        runCancel();
        owner.forget(this);
    }

    private void runCancel() {
        Runnable action = cancel.getAndSet(null);
        if (action != null) {
            action.run();
        }
    }
}
