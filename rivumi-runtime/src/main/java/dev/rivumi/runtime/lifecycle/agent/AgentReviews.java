package dev.rivumi.runtime.lifecycle.agent;

import dev.rivumi.core.internal.LoggableFailure;
import dev.rivumi.runtime.lifecycle.checks.PatchJudgments;
import dev.rivumi.runtime.lifecycle.steps.AgentClock;
import dev.rivumi.runtime.lifecycle.steps.Steps;
import dev.rivumi.runtime.patch.Patch;
import dev.rivumi.runtime.threads.AwakeClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a living agent, a bounded number of times, what stands against its work. Thread-safe. */
final class AgentReviews implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AgentReviews.class);
    private static final int MAX_REVIEWS = 10;

    /** A review bounds each of its own steps. */
    private static final Duration UNBOUNDED = Duration.ofDays(36_500);

    private final Supplier<Patch> workspace;
    private final PatchJudgments judgments;
    private final ModelAccess access;
    private final ReviewFeedback feedback;
    private final Steps steps;
    private int reviewsLeft = MAX_REVIEWS;
    private Duration timeLeft;
    private boolean toldOfLeftOut;
    private volatile List<String> refusedPaths = List.of();

    /** @param time once reviews have taken this long, no other starts */
    AgentReviews(
            Supplier<Patch> workspace,
            PatchJudgments judgments,
            ModelAccess access,
            ReviewFeedback feedback,
            Steps steps,
            Duration time) {
        this.workspace = workspace;
        this.judgments = judgments;
        this.access = access;
        this.feedback = feedback;
        this.steps = steps;
        timeLeft = time;
    }

    /** Works on a thread of its own, which is free to clean up when the agent's is interrupted. */
    synchronized Optional<String> next(AgentClock clock) {
        if (reviewsLeft == 0 || timeLeft.compareTo(Duration.ZERO) <= 0 || !clock.pause()) {
            return Optional.empty();
        }
        reviewsLeft--;
        long start = AwakeClock.nanoTime();
        try {
            return steps.inBackground(() -> reviewAndResume(clock)).await(AwakeClock.deadlineAfter(UNBOUNDED));
        } catch (ExecutionException | TimeoutException e) {
            // If the cause lasts, the final judging meets it too, and reports it.
            LOG.debug("A review could not be made.", LoggableFailure.of(e));
            return Optional.empty();
        } finally {
            timeLeft = timeLeft.minus(AwakeClock.since(start));
        }
    }

    /** Returns the paths whose changes the last review did not allow. */
    List<String> refusedPaths() {
        return refusedPaths;
    }

    /** Returns once no review is under way, and so none has a sandbox. */
    @Override
    public synchronized void close() {
        reviewsLeft = 0;
    }

    private Optional<String> reviewAndResume(AgentClock clock) {
        try {
            return review(workspace.get());
        } finally {
            clock.resume();
            access.extendTo(clock.deadline());
        }
    }

    private Optional<String> review(Patch patch) {
        refusedPaths = patch.refusedPaths();
        List<String> found = new ArrayList<>();
        patch.violation()
                .map(feedback::toViolation)
                .or(() -> judgments.forAgent(patch.edits()).flatMap(feedback::toChecks))
                .ifPresent(found::add);
        if (!toldOfLeftOut && !patch.warnings().isEmpty()) {
            toldOfLeftOut = true;
            found.add(feedback.toLeftOut(patch.warnings()));
        }
        return found.isEmpty() ? Optional.empty() : Optional.of(String.join("\n\n", found));
    }
}
