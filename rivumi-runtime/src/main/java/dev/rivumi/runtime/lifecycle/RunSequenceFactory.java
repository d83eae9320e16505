package dev.rivumi.runtime.lifecycle;

import dev.rivumi.gateway.Gateway;
import dev.rivumi.git.inside.GitFolders;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunReason;
import dev.rivumi.runtime.RunObserver.Stage;
import dev.rivumi.runtime.evidence.BaselineCache;
import dev.rivumi.runtime.lifecycle.agent.AgentPhase;
import dev.rivumi.runtime.lifecycle.agent.AgentRunner;
import dev.rivumi.runtime.lifecycle.agent.ModelAccess;
import dev.rivumi.runtime.lifecycle.agent.TokenMinter;
import dev.rivumi.runtime.lifecycle.checks.Baseline;
import dev.rivumi.runtime.lifecycle.checks.CheckPhase;
import dev.rivumi.runtime.lifecycle.checks.CheckSandboxes;
import dev.rivumi.runtime.lifecycle.setup.SetupPhase;
import dev.rivumi.runtime.lifecycle.setup.SetupTurns;
import dev.rivumi.runtime.lifecycle.steps.RunGitFolders;
import dev.rivumi.runtime.lifecycle.steps.RunLog;
import dev.rivumi.runtime.lifecycle.steps.RunSandboxes;
import dev.rivumi.runtime.lifecycle.steps.RunTokenMask;
import dev.rivumi.runtime.lifecycle.steps.StepFailedException;
import dev.rivumi.runtime.lifecycle.steps.Steps;
import dev.rivumi.runtime.resume.LiveTokens;
import dev.rivumi.runtime.resume.WorkSaver;
import dev.rivumi.runtime.sandboxes.PreparedEnvironment;
import dev.rivumi.runtime.sandboxes.SandboxReaper;
import dev.rivumi.runtime.sandboxes.Sandboxes;
import dev.rivumi.runtime.sql.StoreRetries;
import dev.rivumi.runtime.store.Claim;
import dev.rivumi.runtime.store.Store;
import dev.rivumi.runtime.threads.AbandonableTask;
import dev.rivumi.runtime.verdict.HiddenFiles;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Puts each attempt's course together, giving every phase what it needs and no more. Thread-safe. */
public final class RunSequenceFactory {
    private static final Duration TRANSCRIPT_TIME = Duration.ofSeconds(5);

    private final OperatorCatalog catalog;
    private final Store store;
    private final Supplier<Gateway> gateway;
    private final Sandboxes sandboxes;
    private final TokenMinter tokens;
    private final LiveTokens liveTokens;
    private final GuardedObservers observers;
    private final SetupTurns setupTurns = new SetupTurns();
    private final BaselineCache baselines = new BaselineCache();
    private final GitFolders gitFolders = new GitFolders();

    public RunSequenceFactory(
            OperatorCatalog catalog,
            Store store,
            Supplier<Gateway> gateway,
            Sandboxes sandboxes,
            TokenMinter tokens,
            LiveTokens liveTokens,
            GuardedObservers observers) {
        this.catalog = catalog;
        this.store = store;
        this.gateway = gateway;
        this.sandboxes = sandboxes;
        this.tokens = tokens;
        this.liveTokens = liveTokens;
        this.observers = observers;
    }

    Stage observe(Claim claim, BooleanSupplier isMoving) {
        return observers.attemptStarted(claim, isMoving);
    }

    /** Reads a stored request, and holds it to this host's policy. */
    RunRequest requestOf(Claim claim) {
        try {
            return store.claims().request(claim, catalog.validator());
        } catch (RequestRefusedException e) {
            throw new StepFailedException(
                    RunReason.SETUP_FAILED,
                    "The host that took this run does not allow it. Give all hosts of a store the same settings. "
                            + e.getMessage());
        }
    }

    /** Lets the run's last calls be stored, so that whoever sees its result finds its transcript whole. */
    void awaitTranscript(Claim claim) {
        try {
            gateway.get().awaitTranscript(claim.runId(), TRANSCRIPT_TIME);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** @param work a branch of the steps, which a shutdown of the host ends while the rest keep what was done */
    RunSequence of(
            Claim claim,
            RunRequest request,
            Steps steps,
            Steps work,
            WorkSaver workSaver,
            RunLog log,
            RunTokenMask tokenMask,
            Stage observer) {
        PreparedEnvironment prepared = catalog.prepared(request);
        RunSandboxes own = new RunSandboxes(sandboxes, prepared, claim, request.limits(), log, observer);
        RunGitFolders git = new RunGitFolders(gitFolders, claim.owner(), request);
        SetupPhase setup =
                new SetupPhase(prepared.environment(), store.setupOutputs(), setupTurns, claim, own, work, log);
        ModelAccess access = new ModelAccess(
                store.capabilities(), liveTokens, tokens, claim, catalog.model(request), request.limits(), steps);
        AgentRunner runner = new AgentRunner(catalog.agent(), work, log, tokenMask);
        CheckSandboxes checkSandboxes =
                new CheckSandboxes(request, prepared.environment(), git, own, work, HiddenFiles.NONE);
        return new RunSequence(
                claim.runId(),
                request,
                setup,
                new Baseline.Source(claim.owner(), checkSandboxes, baselines),
                new AgentPhase(
                        request,
                        instruction(claim, request, work),
                        work.inStore("read the saved work", workSaver::receive),
                        runner,
                        access,
                        git,
                        own,
                        workSaver,
                        work,
                        steps,
                        log,
                        tokenMask),
                new CheckPhase(request, setup, checkSandboxes, work, log),
                new KeptFilesSaver(store.keptTrees(), claim, steps, tokenMask),
                own,
                () -> claim.attempt() == 1 || reapEarlierAttempts(claim, steps),
                tokenMask);
    }

    private boolean reapEarlierAttempts(Claim claim, Steps steps) {
        AbandonableTask<Boolean> reaping = steps.inBackground(() -> StoreRetries.patiently(
                "look for earlier sandboxes", () -> new SandboxReaper(sandboxes, store).reapEarlierAttempts(claim)));
        try {
            return reaping.await(sandboxes.destroyDeadline().plus(Duration.ofSeconds(5)));
        } catch (TimeoutException | ExecutionException e) {
            return false;
        }
    }

    private String instruction(Claim claim, RunRequest request, Steps steps) {
        return request.followUp().isEmpty()
                ? request.instruction()
                : request.instruction() + "\n\n"
                        + steps.inStore(
                                "read the earlier run", () -> store.followUps().recap(claim.runId()));
    }
}
