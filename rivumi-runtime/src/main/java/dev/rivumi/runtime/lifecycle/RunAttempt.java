package dev.rivumi.runtime.lifecycle;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.gateway.GatewayEvent;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.Cleanup;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.UntrustedText;
import dev.rivumi.runtime.RunObserver.Stage;
import dev.rivumi.runtime.health.HealthMonitor;
import dev.rivumi.runtime.lifecycle.steps.AttemptEnding;
import dev.rivumi.runtime.lifecycle.steps.EventRecorder;
import dev.rivumi.runtime.lifecycle.steps.ResultCommit;
import dev.rivumi.runtime.lifecycle.steps.RunFailure;
import dev.rivumi.runtime.lifecycle.steps.RunLog;
import dev.rivumi.runtime.lifecycle.steps.RunTokenMask;
import dev.rivumi.runtime.lifecycle.steps.Steps;
import dev.rivumi.runtime.resume.WorkSaver;
import dev.rivumi.runtime.store.Claim;
import dev.rivumi.runtime.store.RequeueCause;
import dev.rivumi.runtime.threads.Threads;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One claimed run on this host, until its outcome is committed. One thread runs it; any may stop it. */
public final class RunAttempt {
    private static final String SHUT_DOWN = "Its host shut down before it had finished";

    private final Claim claim;
    private final String host;
    private final RunSequenceFactory sequences;
    private final Steps steps;
    private final Steps work;
    private final WorkSaver workSaver;
    private final boolean canMove;
    private final RunTokenMask tokenMask = new RunTokenMask();
    private final RunLog log;
    private final FaultAttribution attribution;
    private boolean deniedASandbox;
    private volatile Stage observer = new Stage() {};

    public RunAttempt(
            Claim claim,
            String host,
            RunSequenceFactory sequences,
            EventRecorder recorder,
            HealthMonitor health,
            Threads threads) {
        this.claim = claim;
        this.host = host;
        this.sequences = sequences;
        steps = new Steps(threads);
        work = steps.branch();
        workSaver = new WorkSaver(recorder.store().savedTrees(), claim, threads, tokenMask::redact);
        canMove = !recorder.store().isTemporary();
        log = new RunLog(claim, recorder, tokenMask);
        attribution = new FaultAttribution(claim, health, steps, log);
    }

    public Claim claim() {
        return claim;
    }

    /** Returns the id under which this host claimed it. */
    public String host() {
        return host;
    }

    public void cancel() {
        steps.stop(RunFailure.CANCELLED);
    }

    public void lose(String why) {
        steps.stop(new RunFailure(RunReason.HOST_LOST, why + " Submit the request again."));
    }

    /** Stops the set-up, the agent or the checks, and has the work so far saved by the deadline for another host. */
    public void move(Deadline saveBy) {
        if (canMove) {
            workSaver.begin(saveBy);
        }
        work.stop(shutDown());
    }

    /** Ends a move that is still collecting its patch. */
    public void hurry() {
        steps.stop(shutDown());
    }

    public void report(GatewayEvent event) {
        log.add(event);
        event.call().ifPresent(observer::modelCalled);
    }

    public void flushEvents() {
        if (!log.flush()) {
            lose("Another host took it over.");
        }
    }

    /** Does the work and commits its outcome. Unless the request is given, it is read from the store. */
    public void run(@Nullable RunRequest request) {
        log.add(RunEvent.STARTED, "A host took the run.", Map.of("attempt", Integer.toString(claim.attempt())));
        AttemptEnding ending = observedEnding(request);
        sequences.awaitTranscript(claim);
        new ResultCommit(steps, log, tokenMask)
                .store(attribution.forFalseStart(ending, () -> deniedASandbox && workSaver.saveFinished()));
    }

    /** The words are seen only if the run does not go back to the queue. */
    private RunFailure shutDown() {
        String why = canMove
                ? ", and a run moves to another at most " + RequeueCause.MOVED.most() + " times."
                : ", and a temporary store keeps no run for another.";
        return new RunFailure(
                RunReason.HOST_LOST, SHUT_DOWN + why + " The patch is the work so far, and is not verified.");
    }

    private AttemptEnding ending(RunResult outcome) {
        Optional<String> unsaved = workSaver.await();
        if (!workSaver.hasBegun() || outcome.reason().orElseThrow() != RunReason.HOST_LOST) {
            return AttemptEnding.with(outcome);
        }
        return unsaved.map(why -> AttemptEnding.with(outcome.toBuilder()
                        .reason(RunReason.HOST_FAILED)
                        .message(UntrustedText.line(
                                SHUT_DOWN + ", and could not save it for another. " + why,
                                RunTokenMask.MAX_MESSAGE_CHARS))
                        .build()))
                .orElseGet(() -> AttemptEnding.with(outcome).unlessRequeued(RequeueCause.MOVED));
    }

    /** The observers hear of the end before the commit, which may wait long for the store or be dropped. */
    private AttemptEnding observedEnding(@Nullable RunRequest request) {
        observer = sequences.observe(claim, workSaver::hasBegun);
        Optional<RunReason> reason = Optional.of(RunReason.HOST_FAILED);
        try {
            AttemptEnding ending = ending(attribution.forLedger(() -> outcome(request)));
            reason = ending.result().reason();
            return ending;
        } finally {
            observer.ended(reason);
        }
    }

    private RunResult outcome(@Nullable RunRequest given) {
        RunSequence sequence;
        try {
            RunRequest request =
                    given != null ? given : work.inStore("read the request", () -> sequences.requestOf(claim));
            sequence = sequences.of(claim, request, steps, work, workSaver, log, tokenMask, observer);
        } catch (RuntimeException | Error e) {
            RunFailure failure = RunFailure.because("start the run", e);
            return RunResult.builder(claim.runId())
                    .reason(failure.reason())
                    .message(UntrustedText.line(failure.message(), RunTokenMask.MAX_MESSAGE_CHARS))
                    .cleanup(new Cleanup(true, true))
                    .build();
        }
        RunResult outcome = sequence.run();
        deniedASandbox = sequence.sandboxes().anyDenied();
        return outcome;
    }
}
