package dev.rivumi.server;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.jetty.http.HttpHeader;
import dev.rivumi.jetty.io.Content;
import dev.rivumi.jetty.server.Request;
import dev.rivumi.jetty.util.Blocker;
import dev.rivumi.request.RequestRefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.TimeoutException;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A request's body. Jetty asks a client that expects {@code 100 Continue} for it only once it is read. */
final class IncomingBody extends InputStream {
    private static final long SPARE_DISCARD_BYTES = 1L << 30;

    private final Request request;
    private final ServerLimits limits;
    private final LeastTransferRate leastRate;
    private LongConsumer meter = total -> {};
    private Content.@Nullable Chunk chunk;
    private long received;
    private boolean asked;
    private boolean ended;
    private boolean broken;

    IncomingBody(Request request, ServerLimits limits) {
        this.request = request;
        this.limits = limits;
        leastRate = new LeastTransferRate(limits.idleTimeout());
        ended = request.getLength() <= 0 && !request.getHeaders().contains(HttpHeader.TRANSFER_ENCODING);
    }

    /** Returns the declared length, or -1. */
    long length() {
        return request.getLength();
    }

    /** Returns whether all of it has arrived. */
    boolean ended() {
        return ended;
    }

    /** Has the meter told how many bytes have arrived, before they are handed on. */
    IncomingBody meteredBy(LongConsumer meter) {
        this.meter = meter;
        return this;
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        while (chunk == null || !chunk.hasRemaining()) {
            close();
            if (ended) {
                return -1;
            }
            receive();
        }
        return chunk.get(target, offset, length);
    }

    /** Gives Jetty its buffer back. */
    @Override
    public void close() {
        if (chunk != null) {
            chunk.release();
            chunk = null;
        }
    }

    /**
     * Throws away what the client still sends, holding no thread while it waits. Closing a socket with unread bytes
     * resets it, and many clients read nothing until they have sent everything, so they would never see their refusal.
     */
    void discardRest(Runnable then) {
        close();
        boolean neverSent = !asked && request.getHeaders().contains(HttpHeader.EXPECT);
        if (ended || broken || neverSent) {
            then.run();
        } else {
            discard(Deadline.after(limits.idleTimeout().multipliedBy(2)), then);
        }
    }

    private void discard(Deadline deadline, Runnable then) {
        while (!ended && !deadline.passed() && received - SPARE_DISCARD_BYTES < limits.maxRequestBytes()) {
            Content.Chunk next = request.read();
            if (next == null) {
                request.demand(() -> discard(deadline, then));
                return;
            }
            received += next.remaining();
            ended = next.isLast() || Content.Chunk.isFailure(next);
            next.release();
        }
        then.run();
    }

    private void receive() {
        asked = true;
        long waited = 0;
        Content.Chunk next;
        while ((next = request.read()) == null) {
            waited += awaitBytes();
        }
        chunk = next;
        if (Content.Chunk.isFailure(next) && !(next.getFailure() instanceof TimeoutException)) {
            throw fail(ApiError.INVALID_HTTP, "The body was cut short or is badly framed. Send it again.");
        }
        if (Content.Chunk.isFailure(next) || !leastRate.keptUp(next.remaining(), waited)) {
            throw fail(ApiError.REQUEST_TIMEOUT, "The body came too slowly. Send at least 16 KiB a second.");
        }
        ended = next.isLast();
        received += next.remaining();
        meter.accept(received);
    }

    /** Returns how long it waited, which the connection's idle timeout bounds. */
    private long awaitBytes() {
        long start = System.nanoTime();
        try (Blocker.Runnable ready = Blocker.runnable()) {
            request.demand(ready);
            ready.block();
        } catch (IOException e) {
            throw fail(ApiError.UNAVAILABLE, "The server stopped reading. Try again shortly.");
        }
        return System.nanoTime() - start;
    }

    private RequestRefusedException fail(ApiError kind, String message) {
        broken = true;
        return kind.because(message);
    }
}
