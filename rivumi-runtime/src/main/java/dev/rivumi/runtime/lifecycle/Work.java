package dev.rivumi.runtime.lifecycle;

import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunReason;
import dev.rivumi.runtime.patch.Patch;
import dev.rivumi.runtime.patch.PatchCollector;
import dev.rivumi.runtime.patch.Staging;
import dev.rivumi.runtime.sandboxes.Role;
import dev.rivumi.runtime.sandboxes.Uplink;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxFile;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The course of a run: any set-up, the agent in one sandbox, the patch on the host, and the checks in another. */
final class Work {
    private final Job job;
    private final RunSandboxes sandboxes;
    private final HeapBudget.Share heap;
    private final SetupPhase setup;
    private final AgentPhase agent;
    private @Nullable RunEnded collectingFailed;

    Work(Job job, RunSandboxes sandboxes, HeapBudget.Share heap) {
        this.job = job;
        this.sandboxes = sandboxes;
        this.heap = heap;
        setup = new SetupPhase(job, sandboxes);
        agent = new AgentPhase(job);
    }

    /** Returns or throws the verdict. Either way, every sandbox has been dealt with. */
    RunEnded run() {
        try (setup) {
            return runPhases();
        }
    }

    private RunEnded runPhases() {
        List<SandboxFile> files = Staging.files(job.request());
        Duration wallTime = job.request().limits().wallTime();
        setup.prepare(files);
        Patch patch;
        try {
            patch = sandboxes.use(
                    job,
                    Role.AGENT,
                    wallTime,
                    files,
                    (sandbox, uplink) -> runAgent(sandbox, uplink, setup.apply(sandbox, files)));
        } finally {
            agent.awaitRevocation();
        }
        Optional<RunEnded> failure = agent.verdict(collectingFailed)
                .or(() -> patch.violation().map(why -> new RunEnded(RunReason.CHANGE_NOT_ALLOWED, why)));
        if (failure.isPresent()) {
            return failure.get();
        }
        if (job.request().checks().isEmpty()) {
            return new RunEnded(RunReason.UNCHECKED, "The agent finished. The request had no checks.");
        }
        CheckPhase checks = new CheckPhase(job, patch.changes(), setup);
        checks.prepare();
        return sandboxes.use(
                job, Role.CHECK, wallTime, checks.files(), (sandbox, uplink) -> checks.run(sandbox, agent.timeLeft()));
    }

    /** An agent that failed still leaves a patch, and why it failed may matter more than why none could be had. */
    private Patch runAgent(Sandbox sandbox, Uplink uplink, Set<String> setupPaths) {
        agent.run(sandbox, uplink, setupPaths);
        try {
            Patch patch = job.steps().call("collect the changes", () -> {
                sandbox.killAll();
                return PatchCollector.collect(job.request(), sandbox, agent.hostPaths(), this::screen);
            });
            record(patch);
            return patch;
        } catch (RunEnded e) {
            collectingFailed = e;
            return Patch.EMPTY;
        }
    }

    private Optional<String> screen(String path, byte[] content) {
        if (job.redactor().finds(path) || job.redactor().finds(content)) {
            return Optional.of("holds the run's token, which may not leave the sandbox.");
        }
        try {
            return heap.addChange(content.length)
                    ? Optional.empty()
                    : Optional.of("makes the changes too large for this host's heap. Raise maxHeapBytes.");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SandboxException(SandboxException.Kind.INTERRUPTED, "Interrupted while waiting for heap.", e);
        }
    }

    private void record(Patch patch) {
        int changed = patch.changes().files().size();
        job.result()
                .patch(patch.text())
                .changes(patch.changes())
                .droppedFiles(patch.droppedFiles().stream()
                        .map(job.redactor()::redact)
                        .toList());
        job.log()
                .add(
                        RunEvent.PATCH_READY,
                        changed + (changed == 1 ? " file" : " files") + " changed.",
                        Map.of("changedFiles", Integer.toString(changed)));
    }
}
