package dev.rivumi.runtime.lifecycle.checks;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.request.RunRequest;
import dev.rivumi.runtime.evidence.BaselineCache;
import dev.rivumi.runtime.evidence.CheckEvidence;
import dev.rivumi.runtime.evidence.CheckRunner;
import dev.rivumi.runtime.evidence.TreeEvidence;
import dev.rivumi.runtime.lifecycle.steps.RunFailure;
import dev.rivumi.runtime.lifecycle.steps.StepFailedException;
import dev.rivumi.runtime.lifecycle.steps.Steps;
import dev.rivumi.runtime.sandboxes.SandboxRole;
import dev.rivumi.runtime.setup.SetupOutput;
import dev.rivumi.runtime.threads.AbandonableTask;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.runtime.verdict.HiddenFiles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The checks on the original files, which run while the agent works unless their evidence is cached. */
public final class Baseline implements AutoCloseable {
    private static final Duration LOOK_EVERY = Duration.ofMillis(500);

    /** The thread that runs the checks bounds each of its own steps. */
    private static final Duration UNBOUNDED = Duration.ofDays(36_500);

    /** Makes the baseline of one run. */
    public record Source(String owner, CheckSandboxes checkSandboxes, BaselineCache cache) {
        public Source withHiddenFiles() {
            return new Source(owner, checkSandboxes.withHiddenFiles(), cache);
        }

        public Baseline start(SetupOutput tools) {
            return new Baseline(this, tools).start();
        }
    }

    private final RunRequest request;
    private final Source source;
    private final SetupOutput tools;
    private final Steps steps;
    private final CheckSandboxes checkSandboxes;
    private volatile Duration silenceLimit = UNBOUNDED;
    private volatile Duration silence = Duration.ZERO;
    /** The shortest silence for which a check of the latest run was killed. */
    private volatile Duration gaveUpAfter = UNBOUNDED;

    private volatile BaselineCache.@Nullable Cached cached;
    private @Nullable AbandonableTask<TreeEvidence> task;
    private @Nullable TreeEvidence settled;

    private Baseline(Source source, SetupOutput tools) {
        this.source = source;
        this.tools = tools;
        request = source.checkSandboxes.request();
        steps = source.checkSandboxes.steps().branch();
        checkSandboxes = source.checkSandboxes.on(steps);
    }

    private Baseline start() {
        List<List<String>> commands = checkSandboxes.commands();
        boolean hasAPatchToCompare =
                !request.allowedPaths().isEmpty() && commands.stream().anyMatch(CheckRunner::mayRunTests);
        if (hasAPatchToCompare || (request.mustFailFirst() && !commands.isEmpty())) {
            task = steps.inBackground(() -> {
                BaselineCache.Cached found = source.cache.find(key()).orElse(null);
                cached = found;
                return found != null ? found.checked() : run();
            });
        }
        return this;
    }

    /** Returns a report that ends the run if the request needs a check to fail on the original files, and none does. */
    public Optional<CheckReport> notReproduced() {
        if (!request.mustFailFirst()) {
            return Optional.empty();
        }
        try {
            TreeEvidence checked = await(BaselineSilence.BEFORE_THE_AGENT);
            checked = isFromCache() && !checked.failed() ? runAgain(BaselineSilence.BEFORE_THE_AGENT) : checked;
            return checked.failed()
                    ? Optional.empty()
                    : Optional.of(CheckReport.failed(checked, RunFailure.NOT_REPRODUCED));
        } catch (StepFailedException e) {
            return Optional.of(CheckReport.failed(TreeEvidence.NONE, e.failure()));
        }
    }

    /** Waits for the checks while they make progress. If they were given up on sooner than this, they run again. */
    TreeEvidence await(Duration silenceToBear) {
        if (task == null) {
            return TreeEvidence.NONE;
        }
        silenceLimit = silenceToBear;
        try {
            TreeEvidence checked = settled != null ? settled : task.await(AwakeClock.deadlineAfter(UNBOUNDED));
            BaselineCache.Cached found = cached;
            boolean ofAnotherImage = found != null
                    && !found.isOf(checkSandboxes.sandboxes().currentImage(source.checkSandboxes.steps()));
            return ofAnotherImage || silenceToBear.compareTo(gaveUpAfter) > 0 ? runAgain(silenceToBear) : checked;
        } catch (ExecutionException | TimeoutException e) {
            // The backend may have had no room for it beside the agent's sandbox.
            return runAgain(silenceToBear);
        }
    }

    /** Waits likewise, but leaves silent checks running for a later judging, and then tells nothing of them. */
    TreeEvidence awaitWithoutGivingUp(Duration silenceToBear) {
        while (task != null && !task.awaitRelease(AwakeClock.deadlineAfter(LOOK_EVERY))) {
            steps.throwIfStopped();
            if (silence.compareTo(silenceToBear) > 0) {
                return new TreeEvidence(checkSandboxes.commands().stream()
                        .map(CheckEvidence::lost)
                        .toList());
            }
        }
        return await(silenceToBear);
    }

    HiddenFiles hidden() {
        return checkSandboxes.hidden();
    }

    boolean isFromCache() {
        return cached != null;
    }

    TreeEvidence runAgain(Duration silenceToBear) {
        checkSandboxes.sandboxes().releaseUnused();
        silenceLimit = silenceToBear;
        gaveUpAfter = UNBOUNDED;
        cached = null;
        settled = run();
        return settled;
    }

    /** Stops the checks, and returns once their sandbox has been dealt with. */
    @Override
    public void close() {
        steps.stop(RunFailure.CANCELLED);
        if (task != null) {
            task.awaitEnd(AwakeClock.deadlineAfter(UNBOUNDED));
        }
    }

    private TreeEvidence run() {
        TreeEvidence checked = checkSandboxes.use(
                SandboxRole.BASELINE,
                List.of(),
                tools,
                (sandbox, runner) ->
                        checkSandboxes.runAll(new ArrayList<>(), (argv, time) -> watch(runner, argv, time)));
        source.cache.replace(key(), checked, checkSandboxes.sandboxes().imageDigest());
        return checked;
    }

    /** Runs a check, and kills it if it is silent for too long. The original code may also wreck its sandbox. */
    private CheckEvidence watch(CheckRunner runner, List<String> argv, Duration time) {
        Deadline latest = CheckSandboxes.latest(time);
        AbandonableTask<CheckEvidence> check = steps.start(() -> runner.run(argv, time));
        boolean killed = false;
        long progress = 0;
        long lastChange = AwakeClock.nanoTime();
        try {
            while (!check.awaitRelease(AwakeClock.deadlineAfter(LOOK_EVERY)) && !latest.passed()) {
                long now = steps.call("watch the baseline", runner::progress);
                lastChange = now == progress ? lastChange : AwakeClock.nanoTime();
                progress = now;
                silence = AwakeClock.since(lastChange);
                if (!killed && silence.compareTo(silenceLimit) > 0) {
                    killed = true;
                    gaveUpAfter = silence.compareTo(gaveUpAfter) < 0 ? silence : gaveUpAfter;
                    steps.run("stop the baseline", runner::kill);
                }
            }
            CheckEvidence evidence = check.await(latest);
            return killed && !evidence.exitedZero() ? evidence.givenUp() : evidence;
        } catch (ExecutionException | TimeoutException | StepFailedException e) {
            check.abandon();
            steps.throwIfStopped();
            return CheckEvidence.lost(argv);
        }
    }

    private BaselineCache.Key key() {
        return new BaselineCache.Key(
                source.owner,
                checkSandboxes.environment().name(),
                checkSandboxes.environment().services(),
                List.of(
                        request.tree().digest(),
                        hidden().files().digest(),
                        request.repository().digest(),
                        tools.asOneTree().digest()),
                checkSandboxes.commands());
    }
}
