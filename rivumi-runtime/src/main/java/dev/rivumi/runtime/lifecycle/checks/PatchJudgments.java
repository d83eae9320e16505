package dev.rivumi.runtime.lifecycle.checks;

import dev.rivumi.core.tree.Change;
import dev.rivumi.run.RunReason;
import dev.rivumi.runtime.lifecycle.steps.RunFailure;
import dev.rivumi.runtime.setup.SetupOutput;
import dev.rivumi.runtime.verdict.HiddenOnlyChecks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The judgings of one run's patches. None is made twice, and none for the agent has the hidden files. Thread-safe. */
public final class PatchJudgments implements AutoCloseable {
    private final CheckPhase checks;
    private final Baseline.Source baselines;
    private final SetupOutput tools;
    private final Baseline baseline;
    private final Map<List<Change>, CheckReport> known = new HashMap<>();
    private @Nullable Baseline withoutHiddenFiles;

    /** @param baseline the one for the verdict, which has the hidden files */
    public PatchJudgments(CheckPhase checks, Baseline.Source baselines, SetupOutput tools, Baseline baseline) {
        this.checks = checks;
        this.baselines = baselines;
        this.tools = tools;
        this.baseline = baseline;
    }

    /** Judges while the agent waits. Returns nothing if a fault that is not the patch's prevented that. */
    public synchronized Optional<CheckReport> forAgent(List<Change> edits) {
        return Optional.ofNullable(known.computeIfAbsent(edits, unused -> {
            CheckReport report = hasHiddenFiles() ? judgeInTheOpen(edits) : checks.judge(edits, tools, baseline);
            return isAboutThePatch(report) ? report : null;
        }));
    }

    public synchronized CheckReport forVerdict(List<Change> edits) {
        CheckReport earlier = hasHiddenFiles() ? null : known.get(edits);
        return CheckPhase.conclude(
                earlier != null ? earlier : checks.withHiddenFiles().judge(edits, tools, baseline), baseline);
    }

    @Override
    public synchronized void close() {
        if (withoutHiddenFiles != null) {
            withoutHiddenFiles.close();
        }
    }

    private boolean hasHiddenFiles() {
        return !checks.request().hiddenTree().isEmpty();
    }

    private CheckReport judgeInTheOpen(List<Change> edits) {
        if (withoutHiddenFiles == null) {
            withoutHiddenFiles = baselines.start(tools);
        }
        CheckReport report = checks.judge(edits, tools, withoutHiddenFiles);
        return report.evidence()
                .map(new HiddenOnlyChecks(checks.request())::removeFrom)
                .map(CheckReport::of)
                .orElse(report);
    }

    /** A backend may have no room for a second sandbox until the agent's is gone. */
    private static boolean isAboutThePatch(CheckReport report) {
        return report.failure()
                .map(RunFailure::reason)
                .map(reason -> reason == RunReason.SETUP_FAILED || reason == RunReason.OUT_OF_MEMORY)
                .orElse(true);
    }
}
