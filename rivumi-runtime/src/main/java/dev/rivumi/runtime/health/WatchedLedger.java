package dev.rivumi.runtime.health;

import dev.rivumi.gateway.Ledger;
import dev.rivumi.gateway.Reservation;
import dev.rivumi.gateway.Settlement;
import dev.rivumi.runtime.sql.DatabaseException;
import dev.rivumi.runtime.store.AttemptId;
import dev.rivumi.runtime.store.Claim;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The gateway's ledger, which remembers for each attempt whether it failed under the last model call. Thread-safe. */
public final class WatchedLedger implements Ledger {
    /** The gateway cuts a call whose token it cannot confirm for this long. */
    private static final Duration CUTTING_TIME = Duration.ofSeconds(5);

    private final Ledger store;
    private final Map<AttemptId, Optional<String>> faults = new ConcurrentHashMap<>();

    WatchedLedger(Ledger store) {
        this.store = store;
    }

    public void watch(Claim claim) {
        faults.put(claim.id(), Optional.empty());
    }

    /** Stops watching an attempt, and returns why its last model call was refused or cut, if that was for the store. */
    public Optional<String> lastFault(Claim claim) {
        return Optional.ofNullable(faults.remove(claim.id())).flatMap(fault -> fault);
    }

    @Override
    public Reservation reserve(String runId, int attempt, long tokens) {
        return newCall(new AttemptId(runId, attempt), () -> store.reserve(runId, attempt, tokens));
    }

    @Override
    public Reservation reserve(String runId, int attempt, long tokens, BigDecimal money) {
        return newCall(new AttemptId(runId, attempt), () -> store.reserve(runId, attempt, tokens, money));
    }

    @Override
    public boolean isActive(String runId, int attempt) {
        AttemptId key = new AttemptId(runId, attempt);
        long began = System.nanoTime();
        boolean active = watched(key, () -> store.isActive(runId, attempt));
        if (System.nanoTime() - began > CUTTING_TIME.toNanos()) {
            faults.replace(key, Optional.of("The store did not answer in time."));
        }
        return active;
    }

    @Override
    public void settle(String runId, int attempt, Settlement settlement) {
        store.settle(runId, attempt, settlement);
    }

    @Override
    public void markExhausted(String runId, int attempt) {
        store.markExhausted(runId, attempt);
    }

    private Reservation newCall(AttemptId key, Supplier<Reservation> reserve) {
        Reservation reservation = watched(key, reserve);
        faults.replace(key, Optional.empty());
        return reservation;
    }

    private <T> T watched(AttemptId key, Supplier<T> call) {
        try {
            return call.get();
        } catch (DatabaseException e) {
            faults.replace(key, Optional.ofNullable(e.getMessage()));
            throw e;
        }
    }
}
