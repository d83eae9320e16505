package dev.rivumi.runtime.lifecycle;

import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunReason;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Setup;
import dev.rivumi.runtime.archive.Archive;
import dev.rivumi.runtime.archive.Capture;
import dev.rivumi.runtime.sandboxes.Role;
import dev.rivumi.runtime.sandboxes.Specs;
import dev.rivumi.runtime.setup.Overlay;
import dev.rivumi.runtime.setup.SetupCache;
import dev.rivumi.runtime.setup.SetupInputs;
import dev.rivumi.runtime.threads.Deadline;
import dev.rivumi.runtime.tools.ToolSettings;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Output;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gets the result of an environment's set-up, from the cache or from a sandbox of its own, and lends it to a run. */
final class SetupPhase implements AutoCloseable {
    private static final int OUTPUT_BYTES = 64 << 10;
    private static final int TAIL_CHARS = 1_500;
    private static final Duration GRACE = Duration.ofSeconds(10);

    /** What another run's set-up may take besides its commands: a step each to create, fill and save its sandbox. */
    private static final Duration OTHER_STEPS = Duration.ofHours(1);

    /** Failures that the files cause, rather than the backend. */
    private static final Set<SandboxException.Kind> CAUSED_BY_FILES = Set.of(
            SandboxException.Kind.NOT_FOUND, SandboxException.Kind.BAD_PATH, SandboxException.Kind.LIMIT_EXCEEDED);

    private final Job job;
    private final RunSandboxes sandboxes;
    private final Environment environment;
    private @Nullable Archive result;
    private String key = "";

    SetupPhase(Job job, RunSandboxes sandboxes) {
        this.job = job;
        this.sandboxes = sandboxes;
        environment = job.services().offer().blueprint(job.request()).environment();
    }

    /** Gets the result for the request's own files. Only such a result enters the cache. */
    void prepare(List<SandboxFile> tree) {
        if (environment.setup().isEmpty()) {
            return;
        }
        SetupInputs inputs = inputs(tree);
        SetupCache cache = job.services().setups().cache();
        key = inputs.key();
        Deadline patience = Deadline.after(setup().timeout().plus(OTHER_STEPS));
        result = job.services().setups().inTurn(key, job.steps(), patience, () -> {
            Optional<Archive> kept = job.steps().call("look for the set-up's result", () -> cache.find(inputs.key()));
            kept.ifPresent(found -> log("reused", "An earlier set-up's result is reused."));
            return kept.orElseGet(() -> {
                log("running", "The set-up is running.");
                return run(inputs, "The set-up", source -> cache.keep(inputs.key(), source));
            });
        });
    }

    /** Runs the set-up again, past the cache, if the patch changed its inputs. */
    void prepareForPatched(List<SandboxFile> tree) {
        if (environment.setup().isEmpty()) {
            return;
        }
        SetupInputs inputs = inputs(tree);
        if (!inputs.key().equals(key)) {
            close();
            log("rerunning", "The patch changes the set-up's inputs, so it runs again for the checks.");
            result = run(
                    inputs,
                    "With the patch, the set-up",
                    job.services().setups().cache()::bypass);
        }
    }

    /** Adds the result to a sandbox that holds the tree, and returns the paths that it added to the workspace. */
    Set<String> apply(Sandbox sandbox, List<SandboxFile> tree) {
        Archive archive = result;
        return archive == null
                ? Set.of()
                : withFiles("put the set-up's result in the sandbox", () -> Overlay.apply(archive, tree, sandbox));
    }

    @Override
    public void close() {
        if (result != null) {
            result.close();
            result = null;
        }
    }

    private Archive run(SetupInputs inputs, String subject, Keeper keeper) {
        Predicate<String> leftOut = path ->
                Specs.isMounted(environment.sandbox(), path) || ToolSettings.generates(environment.egress(), path);
        long maxBytes = job.services().setups().cache().maxBytes();
        return sandboxes.use(job, Role.SETUP, setup().timeout(), inputs.files(), (sandbox, uplink) -> {
            Deadline deadline = Deadline.after(setup().timeout());
            for (List<String> argv : setup().commands()) {
                Command command =
                        Command.of(argv).withTimeout(deadline.remaining()).withMaxOutputBytes(OUTPUT_BYTES);
                CommandResult ran =
                        job.steps().call("run the set-up", deadline.plus(GRACE), () -> sandbox.run(command));
                if (!ran.succeeded()) {
                    throw new RunEnded(
                            RunReason.SETUP_FAILED,
                            subject + " command '" + String.join(" ", argv) + "' " + explain(argv, ran, inputs)
                                    + " Its output ends: " + (tail(ran.stdout()) + " " + tail(ran.stderr())).strip());
                }
            }
            return withFiles("keep the set-up's result", () -> {
                sandbox.killAll();
                return keeper.keep(Capture.of(sandbox, List.of(Sandbox.WORKSPACE, Sandbox.HOME), leftOut, maxBytes));
            });
        });
    }

    private String explain(List<String> argv, CommandResult ran, SetupInputs inputs) {
        if (ran.timedOut()) {
            return "was stopped after " + setup().timeout().toSeconds() + " s. Raise that with Setup.withTimeout.";
        }
        if (ran.outOfMemory()) {
            return "passed the memory limit. Raise memoryBytes in the environment.";
        }
        return "exited with code " + ran.exitCode() + ". "
                + MissingPrograms.explain(argv, ran.exitCode(), ran.stderr().text())
                        .orElse("It saw only the files that match " + setup().inputs() + " ("
                                + inputs.files().size()
                                + "), and reaches only the environment's egress. If it needs more, add that with"
                                + " Setup.withInputs or Egress.withRoute.");
    }

    private <T> T withFiles(String what, Callable<T> step) {
        return job.steps().call(what, () -> {
            try {
                return step.call();
            } catch (IOException | UncheckedIOException e) {
                throw new RunEnded(RunReason.SETUP_FAILED, "Could not " + what + ": " + e + ". Check the host's disk.");
            } catch (SandboxException e) {
                if (!CAUSED_BY_FILES.contains(e.kind())) {
                    throw e;
                }
                String remedy = e.kind() == SandboxException.Kind.LIMIT_EXCEEDED
                        ? " Have it leave less, or raise maxSetupCacheBytes or the environment's diskBytes."
                        : " Change what the set-up leaves.";
                throw new RunEnded(RunReason.SETUP_FAILED, "Could not " + what + ". " + e.getMessage() + remedy);
            }
        });
    }

    private static String tail(Output output) {
        String text = output.text().strip();
        int characters = text.codePointCount(0, text.length());
        return text.substring(text.offsetByCodePoints(0, Math.max(0, characters - TAIL_CHARS)));
    }

    private SetupInputs inputs(List<SandboxFile> tree) {
        return SetupInputs.of(
                tree,
                environment,
                job.claim().owner(),
                job.services().sandboxes().backend());
    }

    private Setup setup() {
        return environment.setup().orElseThrow();
    }

    private void log(String state, String message) {
        job.log().add(RunEvent.SETUP, message, Map.of("state", state));
    }

    private interface Keeper {
        Archive keep(Archive.Source source) throws IOException;
    }
}
