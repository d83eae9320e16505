package dev.rivumi.runtime.lifecycle;

import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.store.Requeue;
import java.util.Optional;

/**
 * How an attempt ends.
 *
 * @param result what the run ends with, unless it goes back to the queue
 * @param requeue why it should go back, which a cancellation or the bound on that cause prevents
 */
record Ending(RunResult result, Optional<Requeue> requeue) {
    static Ending with(RunResult result) {
        return new Ending(result, Optional.empty());
    }

    Ending unlessRequeued(Requeue why) {
        return new Ending(result, Optional.of(why));
    }
}
