package dev.rivumi.runtime.lifecycle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.run.Changes;
import dev.rivumi.run.CheckResult;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunReason;
import dev.rivumi.runtime.patch.Staging;
import dev.rivumi.runtime.threads.Deadline;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs a request's checks on its files plus the patch, in a sandbox that the agent never entered. */
final class CheckPhase {
    private static final int MAX_OUTPUT_BYTES = 64 << 10;

    /** For the backend to kill a check that ran out of time, and hand over its output. */
    private static final Duration GRACE = Duration.ofSeconds(10);

    private final Job job;
    private final Changes changes;
    private final List<SandboxFile> patched;
    private final SetupPhase setup;
    private final List<List<String>> checks;
    private final List<CheckResult> results = new ArrayList<>();

    /** Whether a check may look at the whole tree through git, which costs a commit of every file. */
    private final boolean needsRepository;

    CheckPhase(Job job, Changes changes, SetupPhase setup) {
        this.job = job;
        this.changes = changes;
        this.setup = setup;
        patched = Staging.files(job.request(), changes);
        // The whitespace check goes first, before any patched code has run.
        checks = job.request().checks().stream()
                .distinct()
                .sorted(Comparator.comparing(argv -> !argv.equals(WhitespaceCheck.ARGV)))
                .toList();
        needsRepository =
                checks.stream().anyMatch(argv -> argv.get(0).equals("git") && !argv.equals(WhitespaceCheck.ARGV));
    }

    /** Gets the set-up's result for the patched files, if any check will see it. */
    void prepare() {
        if (!checks.equals(List.of(WhitespaceCheck.ARGV))) {
            setup.prepareForPatched(patched);
        }
    }

    /** Returns what its sandbox must hold at the start. */
    List<SandboxFile> files() {
        return needsRepository ? Staging.files(job.request()) : patched;
    }

    /** Runs every check, unless time or memory runs out, and names the first that failed. */
    RunEnded run(Sandbox sandbox, Duration time) {
        if (needsRepository) {
            job.steps().run("make the baseline commit", () -> patchOverBaseline(sandbox));
        }
        Deadline deadline = Deadline.after(time);
        Optional<RunEnded> firstFailure = Optional.empty();
        boolean setUp = false;
        for (List<String> argv : checks) {
            // Only after the whitespace check, since a patched set-up could leave settings that switch it off.
            if (!setUp && !argv.equals(WhitespaceCheck.ARGV)) {
                Duration left = deadline.remaining();
                setup.apply(sandbox, patched);
                deadline = Deadline.after(left);
                setUp = true;
            }
            Optional<RunEnded> failure = check(sandbox, argv, deadline);
            firstFailure = firstFailure.or(() -> failure);
        }
        return firstFailure.orElseGet(() -> new RunEnded(
                RunReason.VERIFIED,
                checks.size() == 1 ? "The check passed." : "All " + checks.size() + " checks passed."));
    }

    private Optional<RunEnded> check(Sandbox sandbox, List<String> argv, Deadline deadline) {
        String name = String.join(" ", argv);
        job.log().add(RunEvent.CHECK_STARTED, name, Map.of("check", name));
        Command command = Command.of(argv).withTimeout(deadline.remaining()).withMaxOutputBytes(MAX_OUTPUT_BYTES);
        CommandResult ran = job.steps()
                .call(
                        "run a check",
                        deadline.plus(GRACE),
                        () -> argv.equals(WhitespaceCheck.ARGV)
                                ? new WhitespaceCheck(job.request().files(), changes).run(sandbox, command, deadline)
                                : sandbox.run(command));
        String output = ran.stdout().text() + ran.stderr().text();
        results.add(CheckResult.of(argv, ran.exitCode(), output));
        job.result().checks(results);
        job.log()
                .add(
                        RunEvent.CHECK_FINISHED,
                        name + (ran.succeeded() ? " passed." : " failed."),
                        Map.of("check", name, "exitCode", Integer.toString(ran.exitCode())));
        String subject = "The check '" + name + "'";
        if (ran.timedOut()) {
            throw new RunEnded(
                    RunReason.TIMED_OUT,
                    subject
                            + " was stopped at the end of the run's wall time. Raise wallTimeSeconds if it needs more.");
        }
        if (ran.outOfMemory()) {
            throw RunEnded.outOfMemory(subject);
        }
        if (ran.succeeded()) {
            return Optional.empty();
        }
        String advice = MissingPrograms.explain(argv, ran.exitCode(), output).orElse("Its output is in the result.");
        return Optional.of(
                new RunEnded(RunReason.CHECKS_FAILED, subject + " exited with code " + ran.exitCode() + ". " + advice));
    }

    private void patchOverBaseline(Sandbox sandbox) {
        Deadline deadline = Deadline.after(Duration.ofMinutes(5));
        require(Baseline.commit(sandbox, Sandbox.WORKSPACE, deadline));
        List<String> deleted = Staging.deleted(changes);
        if (!deleted.isEmpty()) {
            List<String> remove = List.of(
                    "--literal-pathspecs", "rm", "--quiet", "--force", "--pathspec-from-file=-", "--pathspec-file-nul");
            require(sandbox.run(Baseline.git(remove, Sandbox.WORKSPACE, deadline)
                    .withStdin(String.join("\0", deleted).getBytes(UTF_8))));
            require(sandbox.run(Baseline.git(List.of("reset", "--quiet"), Sandbox.WORKSPACE, deadline)));
        }
        sandbox.write(Staging.written(changes));
        List<String> countNewFiles = List.of("add", "--intent-to-add", "--force", "--ignore-removal", ".");
        require(sandbox.run(Baseline.git(countNewFiles, Sandbox.WORKSPACE, deadline)));
    }

    private static void require(CommandResult git) {
        if (!git.succeeded()) {
            String problem = git.stderr().text();
            throw new RunEnded(
                    RunReason.SETUP_FAILED,
                    "Could not make the baseline commit for the checks. "
                            + MissingPrograms.explain(List.of("git"), git.exitCode(), problem)
                                    .orElse(problem));
        }
    }
}
