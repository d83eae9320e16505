package dev.rivumi.gateway;

import dev.rivumi.gateway.dialect.CheckedRequest;
import dev.rivumi.gateway.dialect.ErrorBodies;
import dev.rivumi.gateway.net.Refusal;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One call's dealings with the ledger. For one thread. */
final class Budget {
    private static final Logger LOG = LoggerFactory.getLogger(Budget.class);
    private static final long RETRY_MILLIS = 250;

    private final Ledger ledger;
    private final Activity activity;
    private final Attempt attempt;
    private final CheckedRequest request;
    private long cap;
    private boolean held;

    Budget(Ledger ledger, Activity activity, CheckedRequest request) {
        this.ledger = ledger;
        this.activity = activity;
        this.attempt = activity.attempt();
        this.request = request;
        this.cap = request.outputCap();
    }

    /**
     * Reserves the estimated input and the output cap. The cap is lowered only to what the budget could never exceed.
     * Tokens that other calls merely hold are waited for, since a call seldom uses more than a sliver of its cap.
     */
    void reserve(ClientSocket socket, Duration patience) throws IOException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (socket.isOpen()) {
            Reservation reservation = ask();
            switch (reservation.outcome()) {
                case GRANTED -> {
                    held = true;
                    return;
                }
                case INACTIVE -> throw new Refusal(401, "token_revoked", "The run has ended, and its token with it.");
                case OUT_OF_REQUESTS -> throw exhausted("model requests");
                case SHORT_OF_TOKENS -> lowerCapOrWait(reservation.unspentTokens(), deadline);
            }
        }
        throw new IOException("The client left while its call waited for the budget.");
    }

    /** The output cap that is reserved. */
    long cap() {
        return cap;
    }

    long reservedInput() {
        return request.inputEstimate();
    }

    long reservedOutput() {
        return request.mostOutput(cap);
    }

    /** Whether the budget made the cap lower than the request and the operator would have it. */
    boolean loweredCap() {
        return cap < request.outputCap();
    }

    /** Settles the reservation, unless that has been done. If the ledger fails, the tokens stay held. */
    void settle(long input, long output, @Nullable String providerFailure) {
        if (!held) {
            return;
        }
        held = false;
        Settlement settlement = Settlement.of(reservedInput() + reservedOutput(), input, output);
        try {
            ledger.settle(
                    attempt.runId(),
                    attempt.number(),
                    providerFailure == null ? settlement : settlement.withProviderFailure(providerFailure));
        } catch (RuntimeException e) {
            LOG.warn("{}: the ledger failed to record {}.", attempt, settlement, e);
        }
        if (providerFailure == null) {
            String usage = "The call cost " + input + " input and " + output + " output tokens.";
            activity.report(GatewayEvent.Kind.MODEL_CALLED, "model_called", usage);
        } else {
            activity.report(GatewayEvent.Kind.MODEL_FAILED, "provider_failed", providerFailure);
        }
    }

    /** Records that the budget has stopped the agent, and returns the refusal that says so. */
    Refusal exhausted(String what) {
        try {
            ledger.markExhausted(attempt.runId(), attempt.number());
        } catch (RuntimeException e) {
            LOG.warn("{}: the ledger failed to record that the budget is spent.", attempt, e);
        }
        // No digits: some agents retry any error whose text looks like a status code.
        return new Refusal(400, ErrorBodies.BUDGET_EXHAUSTED, "This run has spent its budget of " + what + ".");
    }

    private Reservation ask() throws Refusal {
        try {
            return ledger.reserve(attempt.runId(), attempt.number(), reservedInput() + reservedOutput());
        } catch (RuntimeException e) {
            LOG.warn("{}: the ledger failed, so a model call is refused.", attempt, e);
            throw new Refusal(503, "ledger_unavailable", "The gateway cannot check the run's budget now. Try again.");
        }
    }

    private void lowerCapOrWait(long unspent, long deadline) throws IOException {
        OptionalLong affordable = request.capWithin(unspent);
        if (affordable.isEmpty()) {
            throw exhausted("tokens");
        }
        if (affordable.getAsLong() < cap) {
            cap = affordable.getAsLong();
            return;
        }
        if (System.nanoTime() - deadline > 0) {
            throw new Refusal(429, "budget_busy", "The run's other calls hold the rest of its budget. Try again.");
        }
        try {
            activity.awaitAnyCall(RETRY_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }
}
