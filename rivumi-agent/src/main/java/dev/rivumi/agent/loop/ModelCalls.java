package dev.rivumi.agent.loop;

import dev.rivumi.agent.model.ModelClient;
import dev.rivumi.agent.model.ModelException;
import dev.rivumi.agent.model.ModelException.Kind;
import dev.rivumi.agent.model.ModelReply;
import dev.rivumi.agent.model.Prompt;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** Asks the model, and tries again where that can help and the run's budget and time allow it. */
final class ModelCalls {
    private static final int SPARE_CALLS = 2;
    private static final int MAX_ATTEMPTS = 4;
    /** As many as the gateway's ledger gives back. */
    private static final int MAX_TURNED_AWAY = 200;

    private static final long FIRST_PAUSE_MILLIS = 500;
    private static final long LONGEST_PAUSE_MILLIS = 20_000;
    private static final long LEAST_MILLIS_FOR_A_CALL = 4_000;

    private final ModelClient model;
    private final TurnHistory history;
    private final RunSupervisor supervisor;
    private int callsLeft;
    private int turnedAway;

    ModelCalls(ModelClient model, AgentTask task, TurnHistory history, RunSupervisor supervisor) {
        this.model = model;
        this.history = history;
        this.supervisor = supervisor;
        this.callsLeft = task.maxSteps() + SPARE_CALLS;
    }

    /** Returns how many more calls the gateway will pass on. */
    int callsLeft() {
        return callsLeft;
    }

    /**
     * Returns the model's reply. With no calls left it still asks once: the gateway refuses, and its record of that is
     * what tells the host why the run ended.
     */
    ModelReply ask(Supplier<Prompt> prompt) throws ModelException, InterruptedException {
        if (callsLeft < 0) {
            throw new ModelException(Kind.FINAL, "The model gave no answer within the run's steps.");
        }
        int spent = 0;
        for (int retries = 0; ; retries++) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            try {
                ModelReply reply = model.complete(prompt.get());
                callsLeft--;
                return reply;
            } catch (ModelException e) {
                boolean withinBounds = e.kind() == Kind.TURNED_AWAY
                        ? ++turnedAway < MAX_TURNED_AWAY
                        : --callsLeft > 0 && ++spent < MAX_ATTEMPTS;
                if (!withinBounds || !prepareRetry(e, retries)) {
                    throw e;
                }
            }
        }
    }

    private boolean prepareRetry(ModelException failure, int retries) throws InterruptedException {
        return switch (failure.kind()) {
            case FINAL -> false;
            case TRANSIENT, TURNED_AWAY -> pause(failure, retries);
            case PROMPT_TOO_LONG -> history.halve();
            case STALE_REASONING -> history.unbind();
            case NEEDS_RESPONSES, NO_SUCH_PATH, CANNOT_STREAM -> model.avoid(failure.kind());
        };
    }

    /** The jitter keeps runs that were turned away together from coming back together. */
    private boolean pause(ModelException failure, int retries) throws InterruptedException {
        long backOff = Math.min(FIRST_PAUSE_MILLIS << Math.min(retries, Short.SIZE), LONGEST_PAUSE_MILLIS);
        long asked = failure.retryAfter().toMillis();
        // The provider knows best, but a tiny delay that it keeps repeating must not use up the retries.
        long least = asked > 0 ? Math.max(asked, backOff / 16) : backOff;
        long spare = Duration.between(Instant.now(), supervisor.deadline()).toMillis() - LEAST_MILLIS_FOR_A_CALL;
        long millis = Math.min(least + ThreadLocalRandom.current().nextLong(Math.min(least, backOff) / 2 + 1), spare);
        if (millis < Math.max(asked, Math.min(least, FIRST_PAUSE_MILLIS))) {
            return false;
        }
        supervisor.progress("Trying again in " + millis + " ms. " + failure.getMessage());
        Thread.sleep(millis);
        return true;
    }
}
