package dev.rivumi.agent.model;

import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;

/** How long a provider may say nothing. It starts well within the run's time, and doubles each time that it cut a call. */
final class ProviderSilenceLimit {
    private static final long LEAST_MILLIS = 10_000;
    private static final long MOST_AT_FIRST_MILLIS = 180_000;
    /** Lets a run whose provider stays silent end with that cause, and not with its wall time. */
    private static final long MILLIS_TO_FAIL_IN = 3_000;

    private final Supplier<Instant> deadline;
    private long millis;
    private Instant unansweredSince = Instant.MAX;

    ProviderSilenceLimit(Supplier<Instant> deadline) {
        this.deadline = deadline;
        this.millis = Math.max(LEAST_MILLIS, Math.min(millisLeft() / 4, MOST_AT_FIRST_MILLIS));
    }

    long millisForNextCall() {
        boolean lastWasCut = Instant.now().minusMillis(millis).isAfter(unansweredSince);
        unansweredSince = Instant.now();
        if (lastWasCut) {
            millis = Math.max(1, Math.min(millis * 2, millisLeft() - MILLIS_TO_FAIL_IN));
        }
        return millis;
    }

    void onReply() {
        unansweredSince = Instant.MAX;
        millis = Math.max(millis, LEAST_MILLIS);
    }

    private long millisLeft() {
        return Duration.between(Instant.now(), deadline.get()).toMillis();
    }
}
