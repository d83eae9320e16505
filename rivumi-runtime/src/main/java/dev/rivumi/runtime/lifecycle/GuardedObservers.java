package dev.rivumi.runtime.lifecycle;

import dev.rivumi.core.internal.LoggableFailure;
import dev.rivumi.gateway.GatewayEvent;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.RunObserver;
import dev.rivumi.runtime.RunObserver.Phase;
import dev.rivumi.runtime.RunObserver.Stage;
import dev.rivumi.runtime.sql.DatabaseException;
import dev.rivumi.runtime.store.Claim;
import dev.rivumi.runtime.store.StoredEvents;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls the application's observers as if they were one that never throws. Thread-safe. */
public record GuardedObservers(List<RunObserver> all, StoredEvents events) {
    private static final Logger LOG = LoggerFactory.getLogger(GuardedObservers.class);

    /** Returns the options with the span of the calling thread, unless they name one. */
    public SubmitOptions inCurrentTrace(SubmitOptions options) {
        List<SubmitOptions> traced = new ArrayList<>();
        if (options.traceParent().isEmpty()) {
            tell(
                    all,
                    each -> each.currentTraceParent()
                            .map(options::withTraceParent)
                            .ifPresent(traced::add));
        }
        return traced.isEmpty() ? options : traced.get(0);
    }

    public void runEnded(RunResult result) {
        tell(all, each -> each.runEnded(result));
    }

    /** @param isMoving whether the attempt is being handed to another host, which is then no loss to report */
    Stage attemptStarted(Claim claim, BooleanSupplier isMoving) {
        Optional<String> parent = all.isEmpty() ? Optional.empty() : traceParent(claim);
        List<Stage> stages = new ArrayList<>();
        tell(all, each -> stages.add(each.attemptStarted(claim.runId(), claim.attempt(), parent)));
        return new Stages(stages, isMoving);
    }

    private Optional<String> traceParent(Claim claim) {
        try {
            return events.traceParent(claim.runId());
        } catch (DatabaseException e) {
            LOG.warn("Run {} starts a trace of its own. {}", claim.runId(), e.getMessage());
            return Optional.empty();
        }
    }

    private static <T> void tell(List<T> observers, Consumer<T> call) {
        for (T observer : observers) {
            try {
                call.accept(observer);
            } catch (RuntimeException | Error e) {
                LOG.warn("An observer failed.", LoggableFailure.of(e));
            }
        }
    }

    private record Stages(List<Stage> all, BooleanSupplier isMoving) implements Stage {
        @Override
        public Stage phaseStarted(Phase phase) {
            List<Stage> phases = new ArrayList<>();
            tell(all, each -> phases.add(each.phaseStarted(phase)));
            return new Stages(phases, isMoving);
        }

        @Override
        public void modelCalled(GatewayEvent.Call call) {
            tell(all, each -> each.modelCalled(call));
        }

        @Override
        public void ended(Optional<RunReason> reason) {
            Optional<RunReason> told = reason.filter(why -> why != RunReason.HOST_LOST || !isMoving.getAsBoolean());
            tell(all, each -> each.ended(told));
        }
    }
}
