package dev.rivumi.run;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a result holds. Every value is immutable, so a shallow copy is a whole one. Nothing changes a result's own. */
final class ResultFields implements Cloneable {
    String runId = "";
    RunStatus status = RunStatus.QUEUED;
    String message = "";
    String answer = "";
    String patch = "";
    Changes changes = Changes.NONE;
    List<String> changedFiles = List.of();
    List<String> droppedFiles = List.of();
    List<String> warnings = List.of();
    List<CheckResult> checks = List.of();
    List<KeptFile> keptFiles = List.of();
    Usage usage = Usage.NONE;
    List<String> protections = List.of();
    Cleanup cleanup = new Cleanup(false, false);
    String owner = SubmitOptions.DEFAULT_OWNER;
    Map<String, String> labels = Map.of();
    int attempt = 1;

    @Nullable
    RunReason reason;

    @Nullable
    TestSummary tests;

    @Nullable
    AgentOutput agent;

    @Nullable
    Instant submittedAt;

    @Nullable
    Instant startedAt;

    @Nullable
    Instant finishedAt;

    @Nullable
    String imageDigest;

    @Override
    public ResultFields clone() {
        try {
            return (ResultFields) super.clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }
}
