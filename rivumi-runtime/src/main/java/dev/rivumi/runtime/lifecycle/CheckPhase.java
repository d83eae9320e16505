package dev.rivumi.runtime.lifecycle;

import dev.rivumi.core.tree.Change;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.CheckResult;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunReason;
import dev.rivumi.runtime.sandboxes.Role;
import dev.rivumi.runtime.setup.Tools;
import dev.rivumi.runtime.threads.Deadline;
import dev.rivumi.runtime.trees.Layout;
import dev.rivumi.runtime.trees.TreeWriter;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Runs a request's checks on its files plus a patch, in a sandbox that the agent never entered. */
record CheckPhase(
        RunRequest request, SetupPhase setup, GitInside git, RunSandboxes sandboxes, Steps steps, RunLog log) {
    private static final int MAX_OUTPUT_BYTES = 64 << 10;
    /** For the backend to kill a check that ran out of time, and hand over its output. */
    private static final Duration GRACE = Duration.ofSeconds(10);

    private static final List<List<String>> ONLY_WHITESPACE = List.of(WhitespaceCheck.ARGV);

    /** Runs every check, unless time or memory runs out. */
    Evidence run(AgentReport report, Tools given) {
        // The whitespace check goes first, before any patched code has run.
        List<List<String>> checks = request.checks().stream()
                .distinct()
                .sorted(Comparator.comparing(argv -> !argv.equals(WhitespaceCheck.ARGV)))
                .toList();
        if (checks.isEmpty()) {
            return Evidence.NONE;
        }
        List<Change> edits = report.patch().edits();
        List<CheckResult> results = new ArrayList<>();
        try {
            if (checks.equals(ONLY_WHITESPACE)) {
                runAlone(edits, report.timeLeft(), results);
                return new Evidence(results, Optional.empty());
            }
            Tree patched = request.tree().with(edits);
            SetupReport setUp = setup.forPatched(patched, given);
            if (setUp.failure().isPresent()) {
                return new Evidence(results, setUp.failure());
            }
            // A set-up could leave settings, or a git of its own, that switch the whitespace check off.
            boolean apart =
                    checks.contains(WhitespaceCheck.ARGV) && !setUp.tools().isEmpty();
            Duration time = apart ? runAlone(edits, report.timeLeft(), results) : report.timeLeft();
            sandboxes.use(Role.CHECK, time, layout(edits, setUp.tools().beside(patched)), (sandbox, uplink) -> {
                steps.run(
                        "put the patch in the sandbox",
                        () -> TreeWriter.write(written(edits), sandbox, Sandbox.WORKSPACE));
                return runAll(checks.subList(apart ? 1 : 0, checks.size()), sandbox, edits, time, results);
            });
            return new Evidence(results, Optional.empty());
        } catch (StepFailedException e) {
            return new Evidence(results, Optional.of(e.failure()));
        }
    }

    private Duration runAlone(List<Change> edits, Duration time, List<CheckResult> results) {
        return sandboxes.use(
                Role.CHECK,
                time,
                Layout.EMPTY,
                (sandbox, uplink) -> runAll(ONLY_WHITESPACE, sandbox, edits, time, results));
    }

    /**
     * Returns the files to write the patch over. Unless it deletes any, they are the agent's own starting files, which a
     * backend that copies on write has at hand.
     */
    private Layout layout(List<Change> edits, Layout tools) {
        List<Change> deletions =
                edits.stream().filter(edit -> edit.after() == null).toList();
        Layout layout = tools.plus(request.tree().with(deletions));
        boolean usesGit = request.checks().stream()
                .anyMatch(argv -> argv.get(0).equals("git") && !argv.equals(WhitespaceCheck.ARGV));
        if (!usesGit && !git.isFromRepository()) {
            return layout;
        }
        List<String> added = edits.stream()
                .filter(edit -> edit.before() == null)
                .map(Change::path)
                .toList();
        return layout.plus(steps.inStore("make the sandbox's repository", () -> git.ofRequest(added)));
    }

    private static Tree written(List<Change> edits) {
        return Tree.of(
                edits.stream().map(Change::after).filter(Objects::nonNull).toList());
    }

    /** Adds each check's result, and returns what they left of the time. */
    private Duration runAll(
            List<List<String>> checks, Sandbox sandbox, List<Change> edits, Duration time, List<CheckResult> results) {
        Deadline deadline = Deadline.after(time);
        for (List<String> argv : checks) {
            String name = String.join(" ", argv);
            log.add(RunEvent.CHECK_STARTED, name, Map.of("check", name));
            Command command = Command.of(argv).withTimeout(deadline.remaining()).withMaxOutputBytes(MAX_OUTPUT_BYTES);
            CommandResult ran = steps.call(
                    "run a check",
                    deadline.plus(GRACE),
                    () -> argv.equals(WhitespaceCheck.ARGV)
                            ? WhitespaceCheck.run(command, request.tree(), edits, git, sandbox)
                            : sandbox.run(command));
            results.add(CheckResult.of(
                    argv, ran.exitCode(), ran.stdout().text() + ran.stderr().text()));
            log.add(
                    RunEvent.CHECK_FINISHED,
                    name + (ran.succeeded() ? " passed." : " failed."),
                    Map.of("check", name, "exitCode", Integer.toString(ran.exitCode())));
            requireEnded("The check '" + name + "'", ran);
        }
        return deadline.remaining();
    }

    private static void requireEnded(String subject, CommandResult ran) {
        if (ran.timedOut()) {
            throw new StepFailedException(
                    RunReason.TIMED_OUT,
                    subject
                            + " was stopped at the end of the run's wall time. Raise wallTimeSeconds if it needs more.");
        }
        if (ran.outOfMemory()) {
            throw new StepFailedException(Failure.outOfMemory(subject));
        }
    }
}
