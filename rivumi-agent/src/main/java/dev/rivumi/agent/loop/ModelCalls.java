package dev.rivumi.agent.loop;

import dev.rivumi.agent.model.Model;
import dev.rivumi.agent.model.ModelException;
import dev.rivumi.agent.model.Prompt;
import dev.rivumi.agent.model.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Asks the model, and tries again where that can help and the run's budget and time allow it. */
final class ModelCalls {
    private static final int SPARE_CALLS = 2;
    private static final int MAX_ATTEMPTS = 4;
    private static final long FIRST_PAUSE_MILLIS = 500;

    private final Model model;
    private final History history;
    private final Consumer<String> progress;
    private final Instant deadline;
    private int callsLeft;

    ModelCalls(Model model, Task task, History history, Consumer<String> progress) {
        this.model = model;
        this.history = history;
        this.progress = progress;
        this.deadline = task.deadline();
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
    Reply ask(Supplier<Prompt> prompt) throws ModelException, InterruptedException {
        if (callsLeft < 0) {
            throw new ModelException(ModelException.Kind.FINAL, "The model gave no answer within the run's steps.");
        }
        for (int attempt = 1; ; attempt++) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            callsLeft--;
            try {
                return model.complete(prompt.get());
            } catch (ModelException e) {
                if (attempt == MAX_ATTEMPTS || callsLeft <= 0 || !prepareRetry(e, attempt)) {
                    throw e;
                }
            }
        }
    }

    private boolean prepareRetry(ModelException failure, int attempt) throws InterruptedException {
        return switch (failure.kind()) {
            case FINAL -> false;
            case PROMPT_TOO_LONG -> history.halve();
            case TRANSIENT -> {
                long backOff = FIRST_PAUSE_MILLIS << (attempt - 1);
                long pause = Math.max(
                        failure.retryAfter().toMillis(),
                        backOff + ThreadLocalRandom.current().nextLong(backOff / 2));
                if (pause >= Duration.between(Instant.now(), deadline).toMillis()) {
                    yield false;
                }
                progress.accept("Trying again in " + pause + " ms. " + failure.getMessage());
                Thread.sleep(pause);
                yield true;
            }
        };
    }
}
