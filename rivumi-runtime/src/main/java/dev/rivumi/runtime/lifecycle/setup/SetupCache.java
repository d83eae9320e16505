package dev.rivumi.runtime.lifecycle.setup;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.runtime.lifecycle.steps.Steps;
import dev.rivumi.runtime.setup.SetupOutput;
import dev.rivumi.runtime.store.Claim;
import dev.rivumi.runtime.store.SetupOutputs;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The outputs of its owner's earlier set-ups, as one attempt sees them. */
public record SetupCache(SetupOutputs outputs, SetupTurns turns, Claim claim, Steps steps) {
    private static final Logger LOG = LoggerFactory.getLogger(SetupCache.class);

    Optional<SetupOutput> find(String key, Tree inputs) {
        return steps.inStore("look for the set-up's result", () -> outputs.find(claim, key))
                .map(stored -> SetupOutput.of(inputs, stored));
    }

    /** The run has its tools either way, so a full store costs only the next run's time. */
    void keep(String key, SetupOutput tools) {
        steps.inStore("keep the set-up's result", () -> {
            try {
                outputs.keep(claim, key, tools.asOneTree());
            } catch (RequestRefusedException full) {
                LOG.warn("The set-up's result of run {} is not kept. {}", claim.runId(), full.getMessage());
            }
            return true;
        });
    }

    SetupOutput inTurn(String key, Deadline deadline, Supplier<SetupOutput> work) {
        return turns.inTurn(claim.owner(), key, steps, deadline, work);
    }

    long maxBytes() {
        return outputs.maxBytes();
    }
}
