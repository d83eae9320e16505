package dev.rivumi.runtime.resume;

import dev.rivumi.gateway.Ledger;
import dev.rivumi.gateway.Reservation;
import dev.rivumi.gateway.Settlement;
import dev.rivumi.runtime.store.AttemptId;
import dev.rivumi.runtime.store.Claim;
import dev.rivumi.runtime.store.TokenLedger;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * The store's ledger, as this host's gateway sees it. The store's clock runs on while a host is paused, so a token can
 * expire there while its agent still has time. This gives the time back. A revoked token stays so. Thread-safe.
 */
public final class LiveTokens implements Ledger {

    private record Live(Claim claim, Supplier<Optional<Duration>> timeLeft) {}

    private final TokenLedger store;
    private final Map<AttemptId, Live> live = new ConcurrentHashMap<>();

    public LiveTokens(TokenLedger store) {
        this.store = store;
    }

    /** Adds an attempt's token. The time left is empty unless the agent's clock is running. */
    public void add(Claim claim, Supplier<Optional<Duration>> timeLeft) {
        live.put(claim.id(), new Live(claim, timeLeft));
    }

    public void remove(Claim claim) {
        live.remove(claim.id());
    }

    /** Returns whether this host is running that attempt's agent now. */
    public boolean has(String runId, int attempt) {
        return live.containsKey(new AttemptId(runId, attempt));
    }

    /** Sets every token's end anew, for the gateways of other hosts. */
    public void prolongAll() {
        live.keySet().forEach(this::prolong);
    }

    @Override
    public Reservation reserve(String runId, int attempt, long tokens) {
        return reserve(new AttemptId(runId, attempt), () -> store.reserve(runId, attempt, tokens));
    }

    @Override
    public Reservation reserve(String runId, int attempt, long tokens, BigDecimal money) {
        return reserve(new AttemptId(runId, attempt), () -> store.reserve(runId, attempt, tokens, money));
    }

    @Override
    public void settle(String runId, int attempt, Settlement settlement) {
        store.settle(runId, attempt, settlement);
    }

    @Override
    public void markExhausted(String runId, int attempt) {
        store.markExhausted(runId, attempt);
    }

    @Override
    public boolean isActive(String runId, int attempt) {
        return store.isActive(runId, attempt) || prolong(new AttemptId(runId, attempt));
    }

    private Reservation reserve(AttemptId key, Supplier<Reservation> ask) {
        Reservation first = ask.get();
        return first.outcome() == Reservation.Outcome.INACTIVE && prolong(key) ? ask.get() : first;
    }

    private boolean prolong(AttemptId key) {
        Live token = live.get(key);
        return token != null
                && token.timeLeft()
                        .get()
                        .filter(left -> store.extend(token.claim(), left))
                        .isPresent();
    }
}
