package dev.rivumi.runtime.lifecycle.setup;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.AllowedPaths;
import dev.rivumi.run.RunEvent;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Setup;
import dev.rivumi.runtime.lifecycle.steps.RunLog;
import dev.rivumi.runtime.lifecycle.steps.RunSandboxes;
import dev.rivumi.runtime.lifecycle.steps.StepFailedException;
import dev.rivumi.runtime.lifecycle.steps.Steps;
import dev.rivumi.runtime.sandboxes.SandboxRole;
import dev.rivumi.runtime.setup.SetupKey;
import dev.rivumi.runtime.setup.SetupOutput;
import dev.rivumi.runtime.setup.SetupRunner;
import dev.rivumi.runtime.store.Claim;
import dev.rivumi.runtime.store.SetupOutputs;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.runtime.trees.StartingFiles;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Gets what an environment's set-up makes of a tree, from the store or from a sandbox of its own. */
public record SetupPhase(
        Environment environment,
        SetupOutputs outputs,
        SetupTurns turns,
        Claim claim,
        RunSandboxes sandboxes,
        Steps steps,
        RunLog log) {
    private static final Duration GRACE = Duration.ofSeconds(10);
    /** What another run's set-up may take besides its commands: a step each to create, fill and save its sandbox. */
    private static final Duration OTHER_STEPS = Duration.ofHours(1);

    /** Gets the tools for the request's own files. Only these enter the cache. */
    public SetupReport forGiven(Tree given) {
        try {
            SetupOutput tools = environment.setup().isEmpty() ? SetupOutput.NONE : reuseOrRun(inputs(given));
            return new SetupReport(tools, Optional.empty());
        } catch (StepFailedException e) {
            return new SetupReport(SetupOutput.NONE, Optional.of(e.failure()));
        }
    }

    /** Runs the set-up again, past the cache, if a patch changed its inputs. A failure is the calling phase's own. */
    public SetupOutput forPatched(Tree patched, SetupOutput given) {
        if (environment.setup().isEmpty()) {
            return SetupOutput.NONE;
        }
        Tree inputs = inputs(patched);
        if (inputs.equals(given.inputs())) {
            return given;
        }
        log("rerunning", "The patch changes the set-up's inputs, so it runs again for the checks.");
        return run(inputs, "With the patch, the set-up");
    }

    private SetupOutput reuseOrRun(Tree inputs) {
        String key = key(inputs, sandboxes.currentImage(steps));
        return reuse(key, inputs).orElseGet(() -> {
            sandboxes.releaseUnused();
            Deadline longestWait = AwakeClock.deadlineAfter(setup().timeout().plus(OTHER_STEPS));
            Supplier<SetupOutput> work = () -> reuse(key, inputs).orElseGet(() -> runAndKeep(key, inputs));
            return turns.inTurn(claim.owner(), key, steps, longestWait, work);
        });
    }

    private Optional<SetupOutput> reuse(String key, Tree inputs) {
        Optional<Tree> kept = steps.inStore("look for the set-up's result", () -> outputs.find(claim, key));
        kept.ifPresent(found -> log("reused", "An earlier set-up's result is reused."));
        return kept.map(stored -> SetupOutput.of(inputs, stored));
    }

    private SetupOutput runAndKeep(String key, Tree inputs) {
        log("running", "The set-up is running.");
        SetupOutput tools = run(inputs, "The set-up");
        // A tag that moved or a mount that changed meanwhile would leave this output under a key that is not its own.
        if (key.equals(key(inputs, sandboxes.imageDigest()))) {
            steps.runInStore(
                    "keep the set-up's result", () -> tools.keepIfRoom(tree -> outputs.keep(claim, key, tree)));
        }
        return tools;
    }

    private SetupOutput run(Tree inputs, String subject) {
        return sandboxes.use(
                steps,
                SandboxRole.SETUP,
                setup().timeout(),
                new StartingFiles(inputs, Tree.EMPTY),
                (sandbox, tunnel) -> {
                    SetupRunner runner = new SetupRunner(environment, sandbox, inputs);
                    Deadline latest =
                            AwakeClock.deadlineAfter(setup().timeout()).plus(GRACE);
                    steps.run("run the set-up", latest, () -> runner.runCommands(subject));
                    return steps.call("read the set-up's result", () -> runner.readOutput(outputs.maxBytes()));
                });
    }

    private Tree inputs(Tree files) {
        AllowedPaths declared = AllowedPaths.of(setup().inputs());
        return files.filter(file -> declared.allows(file.path()));
    }

    private String key(Tree inputs, Optional<String> image) {
        return steps.call("look at the mounts", () -> SetupKey.of(inputs, environment, sandboxes.backend(), image));
    }

    private Setup setup() {
        return environment.setup().orElseThrow();
    }

    private void log(String state, String message) {
        log.add(RunEvent.SETUP, message, Map.of("state", state));
    }
}
