package dev.rivumi.gateway.transcript;

import dev.rivumi.core.internal.Deadline;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Bounds the calls and bytes that are being copied or wait to be handed on. No run can take all. Thread-safe. */
final class TranscriptBacklog {
    private static final int MAX_CALLS_PER_RUN = 1_000;
    private static final int MAX_CALLS = 20_000;
    private static final int SHARES = 4;

    /** What becomes of a new call. */
    enum Admission {
        KEPT,
        /** The first to be left out, which stands for those after it. */
        GAP,
        DROPPED
    }

    private static final class Share {
        int calls;
        long bytes;
        boolean inGap;
    }

    private final long maxBytes;
    private final Map<String, Share> shares = new HashMap<>();
    private int calls;
    private long bytes;

    TranscriptBacklog(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** Unless the call is dropped, {@link #leave} must follow. */
    synchronized Admission enter(String runId) {
        Share share = shareOf(runId);
        boolean full = share.calls >= MAX_CALLS_PER_RUN || calls >= MAX_CALLS;
        if (full && share.inGap) {
            return Admission.DROPPED;
        }
        share.inGap = full;
        share.calls++;
        calls++;
        return full ? Admission.GAP : Admission.KEPT;
    }

    synchronized boolean take(String runId, long more) {
        Share share = shareOf(runId);
        if (bytes + more > maxBytes || share.bytes + more > maxBytes / SHARES) {
            return false;
        }
        share.bytes += more;
        bytes += more;
        return true;
    }

    synchronized void leave(String runId, long taken) {
        Share share = shareOf(runId);
        share.bytes -= taken;
        bytes -= taken;
        calls--;
        if (--share.calls == 0) {
            shares.remove(runId);
            notifyAll();
        }
    }

    synchronized void awaitNone(String runId, Duration maxWait) throws InterruptedException {
        Deadline.after(maxWait).await(this, () -> !shares.containsKey(runId));
    }

    private Share shareOf(String runId) {
        return shares.computeIfAbsent(runId, id -> new Share());
    }
}
