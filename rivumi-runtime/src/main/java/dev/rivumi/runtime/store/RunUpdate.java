package dev.rivumi.runtime.store;

import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction stored about a run, for those who wait on it.
 *
 * @param result absent unless the run has ended
 */
public record RunUpdate(
        String runId, List<RunEvent> events, @Nullable RunResult result) {}
