package dev.rivumi.gateway;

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
final class ClientSocket extends SocketChannelEndPoint {
    private final @Nullable Entrance entrance;
    private final Lobby lobby;
    private final AtomicReference<@Nullable Runnable> cancel = new AtomicReference<>();
    private final Object watchLock = new Object();
    private boolean watched;
    private boolean lostInput;

    ClientSocket(
            SocketChannel channel,
            ManagedSelector selector,
            SelectionKey key,
            Scheduler scheduler,
            @Nullable Entrance entrance,
            Lobby lobby) {
        super(channel, selector, key, scheduler);
        this.entrance = entrance;
        this.lobby = lobby;
    }

    /** The entrance that it came through; null on the TCP port. */
    @Nullable
    Entrance entrance() {
        return entrance;
    }

    /** Replaces what is run when the socket closes, and runs it now if it has. */
    void cancelOnClose(@Nullable Runnable action) {
        cancel.set(action);
        if (!isOpen()) {
            runCancel();
        }
    }

    /** Says whether a run with a valid token is using the socket, which keeps it from being dropped to make room. */
    void setInUse(boolean inUse) {
        if (inUse) {
            lobby.leave(this);
        } else if (entrance == null) {
            lobby.enter(this);
        }
    }

    /** From now on {@link #closeIfClientLeft} may read. Jetty does not between a request's body and its reply's end. */
    void startWatching() {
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
    void closeIfClientLeft() {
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
        if (entrance == null) {
            lobby.enter(this);
        } else if (!entrance.adopt(this)) {
            close();
        }
    }

    @Override
    public void onClose(@Nullable Throwable cause) {
        super.onClose(cause);
        runCancel();
        if (entrance == null) {
            lobby.leave(this);
        } else {
            entrance.forget(this);
        }
    }

    private void runCancel() {
        Runnable action = cancel.getAndSet(null);
        if (action != null) {
            action.run();
        }
    }
}
