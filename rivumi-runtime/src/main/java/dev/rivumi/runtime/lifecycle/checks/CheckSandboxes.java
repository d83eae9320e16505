package dev.rivumi.runtime.lifecycle.checks;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.core.tree.Change;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.RunRequest;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.evidence.CheckEvidence;
import dev.rivumi.runtime.evidence.CheckRunner;
import dev.rivumi.runtime.evidence.KnownProjectFiles;
import dev.rivumi.runtime.evidence.TreeEvidence;
import dev.rivumi.runtime.lifecycle.steps.RunGitFolders;
import dev.rivumi.runtime.lifecycle.steps.RunSandboxes;
import dev.rivumi.runtime.lifecycle.steps.Steps;
import dev.rivumi.runtime.patch.WorkspaceEdits;
import dev.rivumi.runtime.sandboxes.SandboxRole;
import dev.rivumi.runtime.setup.SetupOutput;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.runtime.trees.StartingFiles;
import dev.rivumi.runtime.trees.TreeWriter;
import dev.rivumi.runtime.verdict.HiddenFiles;
import dev.rivumi.sandbox.Sandbox;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Gives checks a fresh sandbox that holds the request's files with some edits applied. */
public record CheckSandboxes(
        RunRequest request,
        Environment environment,
        RunGitFolders git,
        RunSandboxes sandboxes,
        Steps steps,
        HiddenFiles hidden) {
    /** For the backend to kill a check that ran out of time, and for its output and reports to be read. */
    private static final Duration GRACE = Duration.ofSeconds(30);

    /** The longest tick of the clock from which Linux takes the times of files, and a little more. */
    private static final long TICK_MILLIS = 12;

    /** Returns the same for work that runs beside the attempt's own. */
    CheckSandboxes on(Steps branch) {
        return new CheckSandboxes(request, environment, git, sandboxes, branch, hidden);
    }

    /** Returns the same with the request's hidden files. What those checks show must never reach the agent. */
    CheckSandboxes withHiddenFiles() {
        return new CheckSandboxes(request, environment, git, sandboxes, steps, new HiddenFiles(request.hiddenTree()));
    }

    /** Returns the request's checks but for the whitespace check, which judges a patch and not a tree. */
    List<List<String>> commands() {
        return request.checks().stream()
                .distinct()
                .filter(argv -> !argv.equals(WhitespaceCheck.ARGV))
                .toList();
    }

    <T> T use(SandboxRole role, List<Change> patch, SetupOutput tools, BiFunction<Sandbox, CheckRunner, T> work) {
        List<Change> edits = hidden.over(request.tree(), patch);
        Tree patched = request.tree().with(edits);
        StartingFiles beside = tools.beside(patched);
        List<String> installed = Stream.concat(
                        paths(beside.workspace()), paths(beside.home()).map(path -> Sandbox.HOME + "/" + path))
                .toList();
        KnownProjectFiles project =
                new KnownProjectFiles(paths(patched).toList(), installed, environment.testReports());
        return sandboxes.use(steps, role, request.limits().checkTime(), layout(edits, beside), (sandbox, tunnel) -> {
            if (!edits.isEmpty()) {
                steps.run("put the patch in the sandbox", () -> write(edits, sandbox));
            }
            return work.apply(sandbox, new CheckRunner(sandboxes.withServices(steps, sandbox), project));
        });
    }

    /**
     * Runs each command in turn, until one runs out of time or memory.
     *
     * @param ran the checks so far, whose time counts too; each result is added to it
     */
    TreeEvidence runAll(List<CheckEvidence> ran, BiFunction<List<String>, Duration, CheckEvidence> run) {
        Deadline deadline =
                AwakeClock.deadlineAfter(request.limits().checkTime().minus(new TreeEvidence(ran).duration()));
        for (List<String> argv : commands()) {
            if (ran.stream().noneMatch(CheckEvidence::passedALimit)) {
                ran.add(run.apply(argv, deadline.remaining()));
            }
        }
        return new TreeEvidence(List.copyOf(ran));
    }

    /** Returns when to give up on a backend that was to run a check for this long. */
    static Deadline latest(Duration time) {
        return AwakeClock.deadlineAfter(time).plus(GRACE);
    }

    /**
     * Returns the files to write the patch over. Unless it deletes any, they are the agent's own starting files, which a
     * backend that copies on write has at hand.
     */
    private StartingFiles layout(List<Change> edits, StartingFiles tools) {
        List<Change> deletions =
                edits.stream().filter(edit -> edit.after() == null).toList();
        StartingFiles layout = tools.plus(request.tree().with(deletions));
        if (!git.isFromRepository()
                && commands().stream().noneMatch(argv -> argv.get(0).equals("git"))) {
            return layout;
        }
        List<String> added = edits.stream()
                .filter(edit -> edit.before() == null && !hidden.displaces(edit.path()))
                .map(Change::path)
                .toList();
        return layout.plus(steps.inStore("make the sandbox's repository", () -> git.ofRequest(added)));
    }

    /** The patched files must be newer than all else, or a build would keep what was generated from the old ones. */
    private void write(List<Change> edits, Sandbox sandbox) throws InterruptedException {
        if (commands().stream().anyMatch(CheckRunner::mayCompareTimes)) {
            Thread.sleep(TICK_MILLIS);
        }
        TreeWriter.write(WorkspaceEdits.of(edits).written(), sandbox, Sandbox.WORKSPACE);
    }

    private static Stream<String> paths(Tree tree) {
        return tree.entries().stream().map(Entry::path);
    }
}
