package dev.rivumi.runtime.setup;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Setup;
import dev.rivumi.runtime.presets.SetupPreset;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.runtime.tools.EgressSettings;
import dev.rivumi.runtime.trees.ListedFiles;
import dev.rivumi.runtime.trees.TreeReader;
import dev.rivumi.runtime.verdict.MissingPrograms;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.util.List;

/** Runs an environment's set-up in a sandbox that holds its inputs. Its own faults are {@link SetupFailure}s. */
public record SetupRunner(Environment environment, Sandbox sandbox, Tree inputs) {
    private static final int OUTPUT_BYTES = 64 << 10;

    /** Runs the commands. The message of a failure begins with {@code subject}. */
    public void runCommands(String subject) {
        Deadline deadline = AwakeClock.deadlineAfter(setup().timeout());
        sandbox.write(SetupPreset.filesFor(setup().commands(), environment.egress()));
        for (List<String> argv : setup().commands()) {
            CommandResult ran = sandbox.run(
                    Command.of(argv).withTimeout(deadline.remaining()).withMaxOutputBytes(OUTPUT_BYTES));
            if (!ran.succeeded()) {
                throw SetupFailure.saying(
                        subject + " command '" + String.join(" ", argv) + "' " + explain(argv, ran), ran);
            }
        }
    }

    public SetupOutput readOutput(long maxBytes) {
        sandbox.killAll();
        try (Spool spool = new Spool()) {
            TreeReader reader =
                    new TreeReader(sandbox, spool, path -> EgressSettings.isSupplied(environment, path), maxBytes);
            return new SetupOutput(inputs, reader.read(Sandbox.WORKSPACE), reader.read(Sandbox.HOME));
        } catch (SandboxException e) {
            if (!ListedFiles.caused(e)) {
                throw e;
            }
            String remedy = e.kind() == SandboxException.Kind.LIMIT_EXCEEDED
                    ? " Have it leave less, or raise maxSetupCacheBytes."
                    : " Change what the set-up leaves.";
            throw SetupFailure.saying("Could not keep the set-up's result. " + e.getMessage() + remedy);
        }
    }

    private String explain(List<String> argv, CommandResult ran) {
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

    private Setup setup() {
        return environment.setup().orElseThrow();
    }
}
