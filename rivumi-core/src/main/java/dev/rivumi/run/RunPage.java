package dev.rivumi.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.core.internal.Json;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One page of a listing. Immutable. */
public final class RunPage {
    private final List<RunResult> runs;
    private final @Nullable String nextCursor;

    private RunPage(List<RunResult> runs, @Nullable String nextCursor) {
        this.runs = runs.stream().map(RunPage::listed).toList();
        this.nextCursor = nextCursor;
    }

    /** Returns a page, for implementations of {@link Runs}. The last page has no cursor. */
    public static RunPage of(List<RunResult> runs, @Nullable String nextCursor) {
        return new RunPage(runs, nextCursor);
    }

    /**
     * Reads what {@link #toJson()} wrote, in this release or another. Unknown fields are skipped.
     *
     * @throws IllegalArgumentException if it is not a page
     */
    public static RunPage fromJson(String json) {
        JsonNode root = Json.parse(json);
        if (!root.hasNonNull("runs")) {
            throw Json.malformed("runs");
        }
        return new RunPage(
                Json.list(root, "runs", run -> RunResult.fromJson(run.toString())),
                Json.text(root, "nextCursor").orElse(null));
    }

    /** Returns the runs, newest first. They may leave out the patch, changes and outputs: {@link Runs#find} has all. */
    public List<RunResult> runs() {
        return runs;
    }

    /** Returns what to pass to {@link RunQuery#withCursor} for the next page, if there is one. */
    public Optional<String> nextCursor() {
        return Optional.ofNullable(nextCursor);
    }

    /** Returns it as {@code {"runs": [...], "nextCursor": ...}}, on one line. */
    public String toJson() {
        return Json.write(out -> {
            out.writeStartObject();
            out.writeArrayFieldStart("runs");
            for (RunResult run : runs) {
                ResultJson.write(out, run);
            }
            out.writeEndArray();
            Json.writeIfPresent(out, "nextCursor", nextCursor());
            out.writeEndObject();
        });
    }

    /** Returns a run as a listing shows it, where having no changes does not mean that it made none. */
    static RunResult listed(RunResult run) {
        return run.changes().isEmpty()
                ? run.toBuilder()
                        .changes(Changes.LEFT_OUT)
                        .changedFiles(run.changedFiles())
                        .build()
                : run;
    }
}
