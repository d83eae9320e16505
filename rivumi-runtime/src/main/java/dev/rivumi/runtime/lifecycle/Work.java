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
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The course of a run: the agent in one sandbox, the patch on the host, and the checks in another sandbox. */
final class Work {
    private final Job job;
    private final RunSandboxes sandboxes;
    private final HeapBudget.Share heap;
    private final AgentPhase agent;
    private @Nullable RunEnded collectingFailed;

    Work(Job job, RunSandboxes sandboxes, HeapBudget.Share heap) {
        this.job = job;
        this.sandboxes = sandboxes;
        this.heap = heap;
        agent = new AgentPhase(job);
    }

    /** Returns or throws the verdict. Either way, every sandbox has been dealt with. */
    RunEnded run() {
        Patch patch;
        try {
            patch = sandboxes.use(job, Role.AGENT, Staging.files(job.request()), this::runAgent);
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
        CheckPhase checks = new CheckPhase(job, patch.changes());
        return sandboxes.use(
                job, Role.CHECK, checks.files(), (sandbox, uplink) -> checks.run(sandbox, agent.timeLeft()));
    }

    /** An agent that failed still leaves a patch, and why it failed may matter more than why none could be had. */
    private Patch runAgent(Sandbox sandbox, Uplink uplink) {
        agent.run(sandbox, uplink);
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
