package dev.rivumi.testkit;

import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.Changes;
import dev.rivumi.run.Cleanup;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunPage;
import dev.rivumi.run.RunQuery;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.run.Runs;
import dev.rivumi.run.SubmitOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * {@link Runs} for an application's unit tests: requests are really validated and then recorded, and results are
 * canned. Nothing runs. Thread-safe.
 */
public final class FakeRuns implements Runs {
    private final Clock clock;
    private final Deque<Function<RunRequest, RunResult>> script = new ArrayDeque<>();
    private final List<FakeRun> runs = new ArrayList<>();
    private RequestValidator validator = RequestValidator.of(RequestPolicy.defaults());
    private boolean closed;
    private Function<RunRequest, RunResult> otherwise = request -> {
        throw new AssertionError("No result is canned for " + request + ". Call enqueue or otherwise first.");
    };

    /** Creates a fake with the default policy and the system's clock. */
    public FakeRuns() {
        this(Clock.systemUTC());
    }

    /** Creates a fake with the default policy, whose results and events take their times from this clock. */
    public FakeRuns(Clock clock) {
        this.clock = Objects.requireNonNull(clock, "clock");
    }

    /**
     * Starts a canned result that ends for this reason. The fake fills in the id, owner, labels and times, and the
     * changes that a patch of text files makes to the request's files.
     */
    public static RunResult.Builder result(RunReason reason) {
        return RunResult.builder("canned")
                .reason(reason)
                .message("The fake run ended as " + reason.id() + ".")
                .cleanup(new Cleanup(true, reason != RunReason.CLEANUP_FAILED));
    }

    /** Returns the canned result of a run that stays open until it is cancelled or {@link FakeRun#become}s another. */
    public static RunResult running() {
        return RunResult.builder("canned").status(RunStatus.RUNNING).build();
    }

    /** Sets the policy that requests are held to. */
    public synchronized FakeRuns policy(RequestPolicy policy) {
        validator = RequestValidator.of(policy);
        return this;
    }

    /** Adds results for the next valid submissions, one each. */
    public synchronized FakeRuns enqueue(RunResult... results) {
        List.of(results).forEach(result -> script.add(request -> result));
        return this;
    }

    /** Adds a refusal for the next valid submission, such as {@link RequestProblem#QUEUE_FULL}. */
    public synchronized FakeRuns enqueueRefusal(RequestRefusedException refusal) {
        Objects.requireNonNull(refusal, "refusal");
        script.add(request -> {
            throw refusal;
        });
        return this;
    }

    /** Sets how results are made when none is enqueued. Without this, such a submission fails the test. */
    public synchronized FakeRuns otherwise(Function<RunRequest, RunResult> results) {
        otherwise = Objects.requireNonNull(results, "results");
        return this;
    }

    /** Returns the accepted runs, oldest first. */
    public synchronized List<FakeRun> submitted() {
        return List.copyOf(runs);
    }

    /** Returns the requests of the accepted runs, oldest first. */
    public List<RunRequest> requests() {
        return submitted().stream().map(FakeRun::request).toList();
    }

    @Override
    public synchronized RequestValidator validator() {
        return validator;
    }

    @Override
    public FakeRun submit(RunRequest request) {
        return submit(request, SubmitOptions.defaults());
    }

    @Override
    public synchronized FakeRun submit(RunRequest request, SubmitOptions options) {
        if (closed) {
            throw new RequestRefusedException(RequestProblem.UNAVAILABLE, "The fake is closed.");
        }
        RunRequest valid = validator.validate(request);
        Optional<FakeRun> earlier = runs.stream()
                .filter(run -> options.idempotencyKey().isPresent()
                        && run.options().idempotencyKey().equals(options.idempotencyKey())
                        && run.options().owner().equals(options.owner()))
                .findFirst();
        if (earlier.isPresent()) {
            if (!Arrays.equals(json(earlier.get().request()), json(valid))) {
                throw new RequestRefusedException(
                        RequestProblem.IDEMPOTENCY_CONFLICT,
                        "This idempotency key was used for a different request. Choose a new key.");
            }
            return earlier.get();
        }
        RunResult canned = (script.isEmpty() ? otherwise : script.remove()).apply(valid);
        FakeRun run = new FakeRun("run-" + (runs.size() + 1), valid, options, clock);
        run.become(canned);
        runs.add(run);
        return run;
    }

    @Override
    public synchronized Optional<RunHandle> find(String runId) {
        return runs.stream().filter(run -> run.id().equals(runId)).findFirst().map(run -> run);
    }

    /** Leaves out the patch, changes, checks and agent's output, as a real listing may. */
    @Override
    public RunPage list(RunQuery query) {
        List<RunResult> all = submitted().stream().map(FakeRun::current).toList();
        int end = query.cursor()
                .map(all.stream().map(RunResult::runId).toList()::indexOf)
                .orElse(all.size());
        if (end < 0) {
            throw new IllegalArgumentException("The cursor is not one that a listing returned.");
        }
        List<RunResult> matches = IntStream.range(0, end)
                .mapToObj(age -> all.get(end - 1 - age))
                .filter(run -> query.owner().map(run.owner()::equals).orElse(true))
                .filter(run -> query.status().map(run.status()::equals).orElse(true))
                .filter(run ->
                        run.labels().entrySet().containsAll(query.labels().entrySet()))
                .map(FakeRuns::summary)
                .toList();
        return matches.size() <= query.limit()
                ? RunPage.of(matches, null)
                : RunPage.of(
                        matches.subList(0, query.limit()),
                        matches.get(query.limit() - 1).runId());
    }

    /** Cancels the runs that are open. What was recorded stays readable. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        submitted().forEach(FakeRun::cancel);
    }

    private static RunResult summary(RunResult run) {
        return run.toBuilder()
                .patch("")
                .changes(Changes.NONE)
                .changedFiles(run.changedFiles())
                .checks(List.of())
                .agent(null)
                .build();
    }

    private static byte[] json(RunRequest request) {
        ByteArrayOutputStream json = new ByteArrayOutputStream();
        try {
            request.writeJson(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return json.toByteArray();
    }
}
