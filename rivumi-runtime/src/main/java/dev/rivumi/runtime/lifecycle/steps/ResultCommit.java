package dev.rivumi.runtime.lifecycle.steps;

import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.UntrustedText;
import dev.rivumi.runtime.sql.StoreRetries;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends an attempt in bounded time. It stores the result; failing that, a small one that says why; and failing that, it
 * ends the run in this host's memory.
 */
public record ResultCommit(Steps steps, RunLog log, RunTokenMask tokenMask) {
    private static final Logger LOG = LoggerFactory.getLogger(ResultCommit.class);

    /** How long a result may be refused before a small one is offered in its place. */
    private static final Duration WHOLE_RESULT_TIME = Duration.ofSeconds(3);

    public void store(AttemptEnding ending) {
        String runId = ending.result().runId();
        StoreRetries retries = new StoreRetries("store the result of run " + runId);
        try {
            while (true) {
                // Asked first, or a store that mends between the two tries would get the small result needlessly.
                boolean mayShrink = retries.hasFailedFor(WHOLE_RESULT_TIME) && log.storeTakesWrites();
                try {
                    if (!log.finish(
                            isCancelled() ? AttemptEnding.with(with(RunFailure.CANCELLED, ending.result())) : ending)) {
                        LOG.warn("Run {} was ended by another host, so this host's outcome is dropped.", runId);
                    }
                    return;
                } catch (RuntimeException | Error e) {
                    RunResult failed = failedBy(e, ending.result());
                    if (mayShrink && !StoreRetries.isOutage(e) && storeSmall(failed)) {
                        LOG.error("Run {} has lost its result. {}", runId, failed.message());
                        return;
                    }
                    if (!retries.pauseAfter(e)) {
                        LOG.error("Run {} has ended on this host alone. {}", runId, failed.message());
                        log.finishInMemory(failed);
                        return;
                    }
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            LOG.warn("The host closed before it could store the result of run {}.", runId);
        }
    }

    /** Returns the result without its patch, its output and all else that may be large. */
    public static RunResult small(RunResult result) {
        return RunResult.builder(result.runId())
                .reason(result.reason().orElseThrow())
                .message(result.message())
                .cleanup(result.cleanup())
                .build();
    }

    private boolean storeSmall(RunResult failed) {
        try {
            log.finish(AttemptEnding.with(small(failed)));
            return true;
        } catch (RuntimeException | Error e) {
            return false;
        }
    }

    private RunResult failedBy(Throwable cause, RunResult result) {
        String message = RunFailure.because("store the result", cause).message();
        return with(isCancelled() ? RunFailure.CANCELLED : new RunFailure(RunReason.HOST_FAILED, message), result);
    }

    /** A store that takes no writes has not recorded the cancellation, which must win all the same. */
    private boolean isCancelled() {
        return steps.stopCause().filter(RunFailure.CANCELLED::equals).isPresent();
    }

    private RunResult with(RunFailure failure, RunResult result) {
        return result.toBuilder()
                .reason(failure.reason())
                .message(UntrustedText.line(tokenMask.redact(failure.message(), RunTokenMask.MAX_MESSAGE_CHARS)))
                .build();
    }
}
