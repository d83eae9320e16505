package dev.rivumi.gateway.model;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.gateway.GatewayEvent;
import dev.rivumi.gateway.Ledger;
import dev.rivumi.gateway.Reservation;
import dev.rivumi.gateway.Settlement;
import dev.rivumi.gateway.dialect.CheckedRequest;
import dev.rivumi.gateway.dialect.ErrorBodies;
import dev.rivumi.gateway.dialect.TokenCharge;
import dev.rivumi.gateway.http.AttemptId;
import dev.rivumi.gateway.http.ClientSocket;
import dev.rivumi.gateway.http.Refusal;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One call's dealings with the ledger. For one thread. */
final class CallBudget {
    private static final Logger LOG = LoggerFactory.getLogger(CallBudget.class);
    private static final long RETRY_MILLIS = 250;

    private final Ledger ledger;
    private final ActiveAttempt activity;
    private final AttemptId attempt;
    private final CheckedRequest request;
    private final OfferedModel model;
    private final TokenPrices prices;

    private long cap;
    private String scarce = "tokens";
    private boolean held;
    private long grantedNanos;

    CallBudget(Ledger ledger, ActiveAttempt activity, CheckedRequest request, OfferedModel model) {
        this.model = model;
        this.prices = model.prices().orElse(TokenPrices.FREE);

        this.ledger = ledger;
        this.activity = activity;
        this.attempt = activity.attempt();
        this.request = request;
        this.cap = request.outputCap();
    }

    /**
     * Reserves the estimated input and the output cap, in tokens and in money. The cap is lowered only to what the budget could never exceed.
     * What other calls merely hold is waited for, since a call seldom uses more than a sliver of its cap.
     */
    void reserve(ClientSocket socket, Duration patience) throws IOException {
        Deadline deadline = Deadline.after(patience);
        while (socket.isOpen()) {
            Reservation reservation = ask();
            switch (reservation.outcome()) {
                case GRANTED -> {
                    held = true;
                    grantedNanos = System.nanoTime();
                    return;
                }
                case INACTIVE -> throw new Refusal(401, "token_revoked", "The run has ended, and its token with it.");
                case OUT_OF_REQUESTS -> throw exhausted("model requests");
                case SHORT_OF_TOKENS ->
                    lowerCapOrWait("tokens", reservation.unspentTokens() - reservedInput(), deadline);
                case SHORT_OF_MONEY -> lowerCapOrWait("money", affordableOutput(reservation.unspentMoney()), deadline);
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

    /** Settles the reservation, unless that has been done. If the ledger fails, what was reserved stays held. */
    void settle(TokenCharge charge, @Nullable String providerFailure) {
        record(settlementOf(charge), providerFailure);
    }

    /** Settles a call that the provider had no room for, and did not bill. */
    void settleTurnedAway(String providerFailure) {
        record(settlementOf(TokenCharge.NONE).turnedAway(), providerFailure);
    }

    private Settlement settlementOf(TokenCharge charge) {
        return Settlement.of(reservedInput() + reservedOutput(), charge.input(), charge.output())
                .withParts(charge.cachedInput(), charge.cacheWrites(), charge.reasoning())
                .withMoney(reservedMoney(), prices.of(charge));
    }

    private void record(Settlement settlement, @Nullable String providerFailure) {
        if (!held) {
            return;
        }
        held = false;
        Duration took = Duration.ofNanos(System.nanoTime() - grantedNanos);
        var call = new GatewayEventSink.EndedCall(
                model.model(),
                Instant.now().minus(took),
                took,
                providerFailure == null ? settlement : settlement.withProviderFailure(providerFailure));
        try {
            ledger.settle(attempt.runId(), attempt.number(), call.settlement());
        } catch (RuntimeException e) {
            LOG.warn("{}: the ledger failed to record {}.", attempt, settlement, e);
        }
        if (providerFailure == null) {
            String usage = "The call cost " + settlement.inputTokens() + " input and " + settlement.outputTokens()
                    + " output tokens.";
            activity.report(GatewayEvent.Kind.MODEL_CALLED, "model_called", usage, call);
        } else {
            activity.report(GatewayEvent.Kind.MODEL_FAILED, "provider_failed", providerFailure, call);
        }
    }

    /** As {@link #exhausted}, for a reply that ran into the cap that the budget had lowered. */
    Refusal exhaustedByCap() {
        return exhausted(scarce);
    }

    /** Records that the budget has stopped the agent, and returns the refusal that says so. */
    private Refusal exhausted(String what) {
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
            long tokens = reservedInput() + reservedOutput();
            return model.prices().isPresent()
                    ? ledger.reserve(attempt.runId(), attempt.number(), tokens, reservedMoney())
                    : ledger.reserve(attempt.runId(), attempt.number(), tokens);
        } catch (RuntimeException e) {
            LOG.warn("{}: the ledger failed, so a model call is refused.", attempt, e);
            throw new Refusal(503, "ledger_unavailable", "The gateway cannot check the run's budget now. Try again.");
        }
    }

    private BigDecimal reservedMoney() {
        return prices.atMost(reservedInput(), reservedOutput());
    }

    private long affordableOutput(BigDecimal money) {
        // What a model without prices costs is unknown, so no amount is sure to pay for it.
        return model.prices().isPresent() ? prices.outputWithin(money, reservedInput()) : -1;
    }

    private void lowerCapOrWait(String what, long affordableOutput, Deadline deadline) throws IOException {
        OptionalLong affordable = request.capWithin(affordableOutput);
        if (affordable.isEmpty()) {
            throw exhausted(what);
        }
        if (affordable.getAsLong() < cap) {
            cap = affordable.getAsLong();
            scarce = what;
            return;
        }
        if (deadline.passed()) {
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
