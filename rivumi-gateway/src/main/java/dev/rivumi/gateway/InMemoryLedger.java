package dev.rivumi.gateway;

import dev.rivumi.gateway.http.AttemptId;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A ledger for a gateway that is used alone, in one JVM. Thread-safe. */
public final class InMemoryLedger implements Ledger {
    private final Map<AttemptId, Account> accounts = new HashMap<>();

    /** Makes a ledger in which no attempt is active. */
    public InMemoryLedger() {}

    /**
     * Gives an attempt its budget, from which moment its token works.
     *
     * @param maxTokens input and output together; {@link Long#MAX_VALUE} for no limit
     * @throws IllegalStateException if the attempt has an account already
     */
    public Account activate(String runId, int attempt, int maxRequests, long maxTokens) {
        return open(new AttemptId(runId, attempt), maxRequests, maxTokens, null);
    }

    /**
     * As {@link #activate(String, int, int, long)}, with a budget of money too. It pays for no call to a model without
     * {@link Model#withPrices prices}.
     */
    public Account activate(String runId, int attempt, int maxRequests, long maxTokens, BigDecimal maxCost) {
        return open(new AttemptId(runId, attempt), maxRequests, maxTokens, Objects.requireNonNull(maxCost, "maxCost"));
    }

    private synchronized Account open(
            AttemptId attempt, int maxRequests, long maxTokens, @Nullable BigDecimal maxCost) {
        if (maxRequests < 0 || maxTokens < 0 || (maxCost != null && maxCost.signum() < 0)) {
            throw new IllegalArgumentException("A budget cannot be negative.");
        }
        Account account = new Account(attempt, maxRequests, maxTokens, maxCost);
        if (accounts.putIfAbsent(account.attempt, account) != null) {
            throw new IllegalStateException(account.attempt + " has an account already. Use the next attempt number.");
        }
        return account;
    }

    @Override
    public synchronized Reservation reserve(String runId, int attempt, long tokens) {
        Account account = accounts.get(new AttemptId(runId, attempt));
        boolean needsPrices = account != null && !account.revoked && account.maxCost != null;
        return needsPrices
                ? Reservation.shortOfMoney(BigDecimal.ZERO)
                : reserve(runId, attempt, tokens, BigDecimal.ZERO);
    }

    @Override
    public synchronized Reservation reserve(String runId, int attempt, long tokens, BigDecimal money) {
        Account account = accounts.get(new AttemptId(runId, attempt));
        return account == null || account.revoked ? Reservation.inactive() : account.reserve(tokens, money);
    }

    @Override
    public synchronized void settle(String runId, int attempt, Settlement settlement) {
        Account account = accounts.get(new AttemptId(runId, attempt));
        if (account != null) {
            account.settle(settlement);
        }
    }

    @Override
    public synchronized void markExhausted(String runId, int attempt) {
        Account account = accounts.get(new AttemptId(runId, attempt));
        if (account != null) {
            account.exhausted = true;
        }
    }

    @Override
    public synchronized boolean isActive(String runId, int attempt) {
        Account account = accounts.get(new AttemptId(runId, attempt));
        return account != null && !account.revoked;
    }

    /** One attempt's budget and what it has used. It can still be read after {@link #close()}. */
    public final class Account implements AutoCloseable {
        private final AttemptId attempt;
        private final int maxRequests;
        private final long maxTokens;
        private final @Nullable BigDecimal maxCost;
        // Written under the ledger's lock.
        private int unsettled;
        private long heldTokens;
        private BigDecimal heldMoney = BigDecimal.ZERO;
        private BigDecimal cost = BigDecimal.ZERO;
        private int turnedAway;
        private boolean revoked;
        private int requests;
        private long inputTokens;
        private long outputTokens;
        private boolean exhausted;
        private @Nullable String providerFailure;

        private Account(AttemptId attempt, int maxRequests, long maxTokens, @Nullable BigDecimal maxCost) {
            this.maxCost = maxCost;
            this.attempt = attempt;
            this.maxRequests = maxRequests;
            this.maxTokens = maxTokens;
        }

        /** The requests that were let through to the provider, less those that it turned away. */
        public int requests() {
            synchronized (InMemoryLedger.this) {
                return requests;
            }
        }

        /** The input tokens of the calls that have ended. */
        public long inputTokens() {
            synchronized (InMemoryLedger.this) {
                return inputTokens;
            }
        }

        /** The output tokens of the calls that have ended. */
        public long outputTokens() {
            synchronized (InMemoryLedger.this) {
                return outputTokens;
            }
        }

        /** The cost of the calls that have ended; zero for a model without prices. */
        public BigDecimal cost() {
            synchronized (InMemoryLedger.this) {
                return cost;
            }
        }

        /** Whether the budget has stopped the agent. */
        public boolean isExhausted() {
            synchronized (InMemoryLedger.this) {
                return exhausted;
            }
        }

        /** How the provider failed, if it did in the call that ended last. */
        public Optional<String> providerFailure() {
            synchronized (InMemoryLedger.this) {
                return Optional.ofNullable(providerFailure);
            }
        }

        /** Revokes the attempt: its token stops working, and its open streams are cut within a second. */
        @Override
        public void close() {
            synchronized (InMemoryLedger.this) {
                revoked = true;
                forgetIfDone();
            }
        }

        private Reservation reserve(long tokens, BigDecimal money) {
            long unspent = maxTokens - inputTokens - outputTokens;
            if (requests >= maxRequests) {
                return Reservation.outOfRequests();
            }
            if (unspent - heldTokens < tokens) {
                return Reservation.shortOfTokens(unspent);
            }
            if (maxCost != null && cost.add(heldMoney).add(money).compareTo(maxCost) > 0) {
                return Reservation.shortOfMoney(maxCost.subtract(cost));
            }
            requests++;
            heldMoney = heldMoney.add(money);
            unsettled++;
            heldTokens += tokens;
            return Reservation.granted();
        }

        private void settle(Settlement settlement) {
            unsettled--;
            if (settlement.wasTurnedAway() && turnedAway < MAX_TURNED_AWAY) {
                turnedAway++;
                requests--;
            }
            heldMoney = heldMoney.subtract(settlement.heldMoney());
            cost = cost.add(settlement.cost());
            heldTokens -= settlement.heldTokens();
            inputTokens += settlement.inputTokens();
            outputTokens += settlement.outputTokens();
            providerFailure = settlement.providerFailure().orElse(null);
            forgetIfDone();
        }

        private void forgetIfDone() {
            if (revoked && unsettled == 0) {
                accounts.remove(attempt, this);
            }
        }
    }
}
