package dev.rivumi.runtime.lifecycle.steps;

import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.store.RequeueCause;
import java.util.Optional;

/**
 * How an attempt ends.
 *
 * @param result what the run ends with, unless it goes back to the queue
 * @param requeue why it should go back, which a cancellation or the bound on that cause prevents
 */
public record AttemptEnding(RunResult result, Optional<RequeueCause> requeue) {
    public static AttemptEnding with(RunResult result) {
        return new AttemptEnding(result, Optional.empty());
    }

    public AttemptEnding unlessRequeued(RequeueCause why) {
        return new AttemptEnding(result, Optional.of(why));
    }
}
