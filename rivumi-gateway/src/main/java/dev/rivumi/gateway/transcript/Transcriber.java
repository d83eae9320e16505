package dev.rivumi.gateway.transcript;

import dev.rivumi.gateway.RecordedCall;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives calls their copies, and hands ended ones to the sink on a thread of its own. Without a sink it does nothing. */
public final class Transcriber implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Transcriber.class);
    private static final Duration LAST_ROUND = Duration.ofSeconds(2);

    private final @Nullable Consumer<RecordedCall> sink;
    private final KnownKeys keys;
    private final TranscriptBacklog backlog =
            new TranscriptBacklog(Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 8));
    /** The backlog bounds its queue. */
    private final ExecutorService writer = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Transcriber::newThread,
            new ThreadPoolExecutor.DiscardPolicy());

    /** Makes one that hides the keys which the suppliers give, and those that it is told of later. */
    public Transcriber(@Nullable Consumer<RecordedCall> sink, List<Supplier<String>> keySuppliers) {
        this.sink = sink;
        this.keys = new KnownKeys(keySuppliers);
    }

    /** Returns a copy, which must be ended, unless the call is not copied. */
    public Optional<CallCopy> begin(CallCopy.Caller caller, String path) {
        if (sink == null) {
            return Optional.empty();
        }
        String runId = caller.runId();
        TranscriptBacklog.Admission admission = backlog.enter(runId);
        if (admission == TranscriptBacklog.Admission.GAP) {
            RecordedCall gap = RecordedCall.gap(runId, caller.attempt(), Instant.now());
            handOn(runId, 0, () -> gap);
        }
        return admission == TranscriptBacklog.Admission.KEPT
                ? Optional.of(new CallCopy(caller, path, bytes -> backlog.take(runId, bytes), this::handOn))
                : Optional.empty();
    }

    /** Notes a key that a call is about to use. */
    public void hide(String key) {
        if (sink != null) {
            keys.add(key);
        }
    }

    /** Waits until the sink has had every call that the run has begun, or the time has passed. */
    public void await(String runId, Duration maxWait) throws InterruptedException {
        backlog.awaitNone(runId, maxWait);
    }

    @Override
    public void close() {
        writer.shutdown();
        try {
            if (!writer.awaitTermination(LAST_ROUND.toMillis(), TimeUnit.MILLISECONDS)) {
                LOG.warn(
                        "Closing with {} calls not in their transcripts.",
                        writer.shutdownNow().size() + 1);
                boolean unused = writer.awaitTermination(LAST_ROUND.toMillis(), TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException e) {
            writer.shutdownNow();
            Thread.currentThread().interrupt();
        }
    }

    private void handOn(CallCopy copy) {
        CallCopy.Caller caller = copy.caller();
        handOn(caller.runId(), copy.heldBytes(), () -> copy.toCall(new TranscriptMask(keys.all(), caller.token())));
    }

    private void handOn(String runId, long heldBytes, Supplier<RecordedCall> call) {
        writer.execute(() -> {
            try {
                if (sink != null) {
                    sink.accept(call.get());
                }
            } catch (RuntimeException e) {
                // Its message may quote the call.
                LOG.warn(
                        "A call of run {} is not in its transcript: {}",
                        runId,
                        e.getClass().getName());
            } finally {
                backlog.leave(runId, heldBytes);
            }
        });
    }

    private static Thread newThread(Runnable work) {
        Thread thread = new Thread(work, "rivumi-gateway-transcript");
        thread.setDaemon(true);
        return thread;
    }
}
