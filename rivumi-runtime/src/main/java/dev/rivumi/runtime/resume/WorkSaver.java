package dev.rivumi.runtime.resume;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.core.internal.LoggableFailure;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.patch.Patch;
import dev.rivumi.runtime.patch.WorkspaceEdits;
import dev.rivumi.runtime.sql.StoreRetries;
import dev.rivumi.runtime.store.Claim;
import dev.rivumi.runtime.store.SavedTrees;
import dev.rivumi.runtime.threads.AbandonableTask;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.runtime.threads.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries one run's work from attempt to attempt. Nothing is saved until the run must leave. Thread-safe. */
public final class WorkSaver {
    private static final Logger LOG = LoggerFactory.getLogger(WorkSaver.class);
    private static final Duration SAVING_TIME = Duration.ofSeconds(10);
    private static final String ONLY_THE_PATCH = "When the run left a host, only its patch could be saved. ";

    private final SavedTrees trees;
    private final Claim claim;
    private final Threads threads;
    private final UnaryOperator<String> redact;
    private volatile List<String> earlierLosses = List.of();
    private volatile @Nullable String refusal;
    private volatile boolean finishedIsSaved;
    private @Nullable Deadline saveBy;
    private @Nullable Callable<Boolean> save;
    private @Nullable AbandonableTask<Boolean> saving;

    /** @param redact takes the attempt's token out of a text */
    public WorkSaver(SavedTrees trees, Claim claim, Threads threads, UnaryOperator<String> redact) {
        this.trees = trees;
        this.claim = claim;
        this.threads = threads;
        this.redact = redact;
    }

    /** Returns what an earlier attempt saved. */
    public Optional<SavedWork> receive() {
        Optional<SavedWork> saved =
                claim.attempt() == 1 ? Optional.empty() : trees.find(claim).map(SavedWork::of);
        saved.ifPresent(work -> earlierLosses = work.losses());
        return saved;
    }

    /** Has the work saved by the deadline: what was offered at once, and otherwise when it is. Never waits. */
    public synchronized void begin(Deadline deadline) {
        saveBy = deadline;
        startIfDue();
    }

    public synchronized boolean hasBegun() {
        return saveBy != null;
    }

    /** Offers the work of an agent that has finished, which needs only its checks. */
    public void offerFinished(Patch patch, AgentOutcome outcome) {
        offer(() -> {
            SavedWork.Finished finished =
                    new SavedWork.Finished(outcome, redacted(patch.droppedFiles()), redacted(patch.warnings()));
            finishedIsSaved = put(
                    new SavedWork(
                            WorkspaceEdits.of(patch.edits()), Duration.ZERO, earlierLosses, Optional.of(finished)),
                    soFar(patch).answer(outcome.answer()).build());
            return true;
        });
    }

    /** Saves the work now if its agent has finished, and returns whether the store has it. */
    public boolean saveFinished() {
        begin(AwakeClock.deadlineAfter(SAVING_TIME));
        await();
        return finishedIsSaved;
    }

    /**
     * Offers the work of an agent that was stopped. Its patch is saved first, since that is at hand and small, and then
     * its whole workspace if that can be had.
     */
    public void offerUnfinished(Patch patch, Duration timeLeft, Callable<Optional<WorkspaceEdits>> workspace) {
        offer(() -> {
            RunResult soFar = soFar(patch).build();
            Stream<String> lost = Stream.concat(patch.violation().stream(), patch.warnings().stream())
                    .map(sentence -> ONLY_THE_PATCH + redact.apply(sentence));
            List<String> losses =
                    Stream.concat(earlierLosses.stream(), lost).distinct().toList();
            put(new SavedWork(WorkspaceEdits.of(patch.edits()), timeLeft, losses, Optional.empty()), soFar);
            try {
                Optional<WorkspaceEdits> whole = workspace.call();
                return whole.isPresent()
                        && put(new SavedWork(whole.get(), timeLeft, earlierLosses, Optional.empty()), soFar);
            } catch (Exception e) {
                LOG.info(
                        "Run {} moves with its patch, and without the rest of its workspace.",
                        claim.runId(),
                        LoggableFailure.of(e));
                return false;
            }
        });
    }

    /** Waits for a saving that is under way. Returns why the store refused the work, if it did. */
    public Optional<String> await() {
        AbandonableTask<Boolean> task;
        Deadline deadline;
        synchronized (this) {
            task = saving;
            deadline = saveBy;
            saving = null;
        }
        if (task != null && deadline != null) {
            try {
                task.await(deadline);
            } catch (TimeoutException e) {
                LOG.warn("Run {} ran out of time for saving, and goes on from what was last saved.", claim.runId());
            } catch (ExecutionException e) {
                refusal = e.getCause() instanceof RequestRefusedException full
                        ? full.getMessage()
                        : String.valueOf(e.getCause());
            }
        }
        return Optional.ofNullable(refusal);
    }

    private synchronized void offer(Callable<Boolean> work) {
        save = work;
        startIfDue();
    }

    private void startIfDue() {
        if (saveBy != null && save != null) {
            saving = threads.start(save);
            save = null;
        }
    }

    private boolean put(SavedWork work, RunResult soFar) throws Exception {
        return StoreRetries.patiently("save the work of run " + claim.runId(), () -> {
            trees.put(claim, work.asOneTree(), soFar);
            return true;
        });
    }

    private RunResult.Builder soFar(Patch patch) {
        return RunResult.builder(claim.runId())
                .patch(patch.text())
                .changes(patch.changes())
                .droppedFiles(redacted(patch.droppedFiles()))
                .warnings(Stream.concat(earlierLosses.stream(), redacted(patch.warnings()).stream())
                        .toList());
    }

    private List<String> redacted(List<String> texts) {
        return texts.stream().map(redact).toList();
    }
}
