package dev.rivumi.gateway.transcript;

import dev.rivumi.gateway.RecordedCall;
import dev.rivumi.gateway.http.ClientExchange;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import okio.Buffer;

/** The copy of one call, made as its bytes pass. It never waits and never fails; it cuts instead. Thread-safe. */
public final class CallCopy implements ClientExchange.Observer {
    static final int MAX_BODY_BYTES = 8 << 20;

    /** Whose call it is. */
    public record Caller(String runId, int attempt, String token) {
        @Override
        public String toString() {
            return "Caller[" + runId + "]";
        }
    }

    private final Caller caller;
    private final String path;
    private final LongPredicate room;
    private final Consumer<CallCopy> onEnd;
    private final Instant startedAt = Instant.now();
    private final long startNanos = System.nanoTime();
    private final Body request = new Body();
    private final Body reply = new Body();
    private Duration duration = Duration.ZERO;
    private long heldBytes;
    private int status;
    private boolean requestEnded;
    private boolean broken;
    private boolean ended;

    CallCopy(Caller caller, String path, LongPredicate room, Consumer<CallCopy> onEnd) {
        this.caller = caller;
        this.path = path;
        this.room = room;
        this.onEnd = onEnd;
    }

    @Override
    public synchronized void onRequest(Buffer read, long count) {
        if (ended) {
            return;
        }
        if (count < 0) {
            requestEnded = true;
        } else {
            read.copyTo(request.bytes, read.size() - count, request.admit(count));
        }
    }

    /** Copies bytes that are about to be sent. The call ends before its last are, so that the next comes after it. */
    @Override
    public synchronized void onReply(int replyStatus, ByteBuffer bytes, boolean last) {
        if (!ended) {
            status = replyStatus;
            reply.bytes.write(
                    bytes.array(), bytes.arrayOffset() + bytes.position(), (int) reply.admit(bytes.remaining()));
        }
        if (last) {
            end(false);
        }
    }

    /** Ends it as broken, unless it has ended. */
    @Override
    public synchronized void breakOff() {
        end(true);
    }

    Caller caller() {
        return caller;
    }

    synchronized long heldBytes() {
        return heldBytes;
    }

    /** Consumes the bodies of a call that has ended. Nothing changes them by then, so it holds no lock. */
    RecordedCall toCall(TranscriptMask mask) {
        return new RecordedCall(
                caller.runId(),
                caller.attempt(),
                startedAt,
                duration,
                path,
                mask.inRequest(request.bytes.readByteArray()),
                status,
                mask.inReply(reply.bytes.readByteArray()),
                broken,
                request.cut || reply.cut || !requestEnded);
    }

    private void end(boolean early) {
        if (!ended) {
            ended = true;
            broken = early;
            duration = Duration.ofNanos(System.nanoTime() - startNanos);
            onEnd.accept(this);
        }
    }

    private final class Body {
        final Buffer bytes = new Buffer();
        boolean cut;

        /** Returns how many of the next bytes are kept. After a cut none are, so that a body has no hole. */
        long admit(long count) {
            long fitting = Math.min(count, MAX_BODY_BYTES - bytes.size());
            long kept = !cut && room.test(fitting) ? fitting : 0;
            cut |= kept < count;
            heldBytes += kept;
            return kept;
        }
    }
}
