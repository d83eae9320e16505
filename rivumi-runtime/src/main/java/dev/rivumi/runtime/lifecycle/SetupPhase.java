package dev.rivumi.runtime.lifecycle;

import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.AllowedPaths;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunReason;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Setup;
import dev.rivumi.runtime.presets.Preset;
import dev.rivumi.runtime.sandboxes.Role;
import dev.rivumi.runtime.setup.SetupKey;
import dev.rivumi.runtime.setup.Tools;
import dev.rivumi.runtime.threads.Deadline;
import dev.rivumi.runtime.tools.ToolSettings;
import dev.rivumi.runtime.trees.Layout;
import dev.rivumi.runtime.trees.ListedFiles;
import dev.rivumi.runtime.trees.TreeReader;
import dev.rivumi.runtime.verdict.MissingPrograms;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Output;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxFile;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Gets what an environment's set-up makes of a tree, from the store or from a sandbox of its own. */
record SetupPhase(Environment environment, SetupCache cache, RunSandboxes sandboxes, Steps steps, RunLog log) {
    private static final int OUTPUT_BYTES = 64 << 10;
    private static final int TAIL_CHARS = 1_500;
    private static final Duration GRACE = Duration.ofSeconds(10);
    /** What another run's set-up may take besides its commands: a step each to create, fill and save its sandbox. */
    private static final Duration OTHER_STEPS = Duration.ofHours(1);

    /** Gets the tools for the request's own files. Only these enter the cache. */
    SetupReport forGiven(Tree given) {
        return report(() -> {
            Tree inputs = inputs(given);
            String key = key(inputs, sandboxes.currentImage());
            return reuse(key, inputs).orElseGet(() -> {
                sandboxes.releaseUnused();
                Deadline longestWait = Deadline.after(setup().timeout().plus(OTHER_STEPS));
                return cache.inTurn(
                        key, longestWait, () -> reuse(key, inputs).orElseGet(() -> runAndKeep(key, inputs)));
            });
        });
    }

    /** Runs the set-up again, past the cache, if a patch changed its inputs. */
    SetupReport forPatched(Tree patched, Tools given) {
        return report(() -> {
            Tree inputs = inputs(patched);
            if (inputs.equals(given.inputs())) {
                return given;
            }
            log("rerunning", "The patch changes the set-up's inputs, so it runs again for the checks.");
            return run(inputs, "With the patch, the set-up");
        });
    }

    private SetupReport report(Supplier<Tools> tools) {
        try {
            return SetupReport.of(environment.setup().isEmpty() ? Tools.NONE : tools.get());
        } catch (StepFailedException e) {
            return SetupReport.failed(e.failure());
        }
    }

    private Optional<Tools> reuse(String key, Tree inputs) {
        Optional<Tools> kept = cache.find(key, inputs);
        kept.ifPresent(found -> log("reused", "An earlier set-up's result is reused."));
        return kept;
    }

    private Tools runAndKeep(String key, Tree inputs) {
        log("running", "The set-up is running.");
        Tools tools = run(inputs, "The set-up");
        // A tag that moved or a mount that changed meanwhile would leave this output under a key that is not its own.
        if (key.equals(key(inputs, sandboxes.imageDigest()))) {
            cache.keep(key, tools);
        }
        return tools;
    }

    private Tools run(Tree inputs, String subject) {
        return sandboxes.use(Role.SETUP, setup().timeout(), new Layout(inputs, Tree.EMPTY), (sandbox, uplink) -> {
            Deadline deadline = Deadline.after(setup().timeout());
            List<SandboxFile> scripts = Preset.filesFor(setup().commands(), environment.egress());
            steps.call("write the set-up's scripts", () -> write(scripts, sandbox));
            for (List<String> argv : setup().commands()) {
                Command command =
                        Command.of(argv).withTimeout(deadline.remaining()).withMaxOutputBytes(OUTPUT_BYTES);
                CommandResult ran = steps.call("run the set-up", deadline.plus(GRACE), () -> sandbox.run(command));
                if (!ran.succeeded()) {
                    throw new StepFailedException(
                            RunReason.SETUP_FAILED,
                            subject + " command '" + String.join(" ", argv) + "' " + explain(argv, ran, inputs)
                                    + " Its output ends: " + (tail(ran.stdout()) + " " + tail(ran.stderr())).strip());
                }
            }
            return steps.call("read the set-up's result", () -> read(sandbox, inputs));
        });
    }

    private static Sandbox write(List<SandboxFile> files, Sandbox sandbox) {
        sandbox.write(files);
        return sandbox;
    }

    private Tools read(Sandbox sandbox, Tree inputs) {
        sandbox.killAll();
        try (Spool spool = new Spool()) {
            TreeReader reader = new TreeReader(
                    sandbox,
                    spool,
                    path -> sandboxes.isMounted(Role.SETUP, path) || ToolSettings.generates(environment.egress(), path),
                    cache.maxBytes());
            return new Tools(inputs, reader.read(Sandbox.WORKSPACE), reader.read(Sandbox.HOME));
        } catch (SandboxException e) {
            if (!ListedFiles.caused(e)) {
                throw e;
            }
            String remedy = e.kind() == SandboxException.Kind.LIMIT_EXCEEDED
                    ? " Have it leave less, or raise maxSetupCacheBytes."
                    : " Change what the set-up leaves.";
            throw new StepFailedException(
                    RunReason.SETUP_FAILED, "Could not keep the set-up's result. " + e.getMessage() + remedy);
        }
    }

    private String explain(List<String> argv, CommandResult ran, Tree inputs) {
        if (ran.timedOut()) {
            return "was stopped after " + setup().timeout().toSeconds() + " s. Raise that with Setup.withTimeout.";
        }
        if (ran.outOfMemory()) {
            return "passed the memory limit. Raise memoryBytes in the environment.";
        }
        return "exited with code " + ran.exitCode() + ". "
                + MissingPrograms.explain(argv, ran.exitCode(), ran.stderr().text())
                        .orElse("It saw only the files that match " + setup().inputs() + " ("
                                + inputs.entries().size()
                                + "), and reaches only the environment's egress. If it needs more, add that with"
                                + " Setup.withInputs or Egress.withRoute.");
    }

    private static String tail(Output output) {
        String text = output.text().strip();
        int characters = text.codePointCount(0, text.length());
        return text.substring(text.offsetByCodePoints(0, Math.max(0, characters - TAIL_CHARS)));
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
