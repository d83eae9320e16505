package dev.rivumi.runtime.lifecycle.agent;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.gateway.Model;
import dev.rivumi.request.RunLimits;
import dev.rivumi.runtime.lifecycle.steps.AgentClock;
import dev.rivumi.runtime.lifecycle.steps.RunFailure;
import dev.rivumi.runtime.lifecycle.steps.StepFailedException;
import dev.rivumi.runtime.lifecycle.steps.Steps;
import dev.rivumi.runtime.resume.LiveTokens;
import dev.rivumi.runtime.store.Claim;
import dev.rivumi.runtime.store.TokenLedger;
import dev.rivumi.runtime.store.TokenLedger.Allowance;
import dev.rivumi.runtime.threads.AbandonableTask;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.token.RunToken;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One attempt's right to call its model: granted for the wall time, revoked when the agent ends, and accounted for. */
public final class ModelAccess {
    private static final int SPARE_REQUESTS = 2;
    private static final Duration PROMPT_REVOKE_TIME = Duration.ofMillis(500);
    private static final Duration REVOKE_TIME = Duration.ofSeconds(5);

    /** What an agent needs to call the model, and until when it may. */
    record Grant(String runId, Model model, RunToken token, URI gatewayUrl, AgentClock clock, int steps) {}

    private final TokenLedger capabilities;
    private final LiveTokens live;
    private final TokenMinter tokens;
    private final Claim claim;
    private final Model model;
    private final RunLimits limits;
    private final Steps steps;
    private @Nullable AbandonableTask<?> revocation;

    public ModelAccess(
            TokenLedger capabilities,
            LiveTokens live,
            TokenMinter tokens,
            Claim claim,
            Model model,
            RunLimits limits,
            Steps steps) {
        this.capabilities = capabilities;
        this.live = live;
        this.tokens = tokens;
        this.claim = claim;
        this.model = model;
        this.limits = limits;
        this.steps = steps;
    }

    /**
     * @param longest how long reviews can make the agent last
     * @param published whether other hosts may get its calls. They go by the signed expiry, which then allows for reviews.
     */
    Grant grant(URI gatewayUrl, Duration wallTime, Duration longest, boolean published) {
        int maxRequests = (int) Math.min(Integer.MAX_VALUE, (long) limits.maxSteps() + SPARE_REQUESTS);
        Allowance allowance = new Allowance(
                model,
                maxRequests,
                limits.maxTokens().orElse(Long.MAX_VALUE),
                limits.maxCost().orElse(null));
        long spent = claim.attempt() == 1 ? 0 : spending().usage().modelRequests();
        AgentClock clock = steps.inStore("activate the token", () -> {
            // Taken first, so that an agent whose token has expired is always seen to be out of time.
            AgentClock started = new AgentClock(wallTime, longest);
            if (!capabilities.activate(claim, allowance, wallTime)) {
                // Cancelled or taken over; the store knows which, and its word goes before this one.
                throw new StepFailedException(RunFailure.CANCELLED);
            }
            return started;
        });
        live.add(claim, clock::leftIfRunning);
        RunToken token = tokens.mint(claim, model.name(), published ? longest : wallTime);
        // An agent that had spent its steps gets one more, and the gateway decides whether a spare request pays for it.
        return new Grant(claim.runId(), model, token, gatewayUrl, clock, (int) Math.max(1, limits.maxSteps() - spent));
    }

    /** Gives back the time that a review took. A token that was revoked stays so. */
    void extendTo(Deadline deadline) {
        steps.inStore("extend the token", () -> capabilities.extend(claim, deadline.remaining()));
    }

    /** Waits only for a healthy store, so that no call starts after the open ones are cut. */
    void revoke() {
        live.remove(claim);
        revocation = steps.startCleanUp(() -> capabilities.revoke(claim));
        revocation.awaitEnd(AwakeClock.deadlineAfter(PROMPT_REVOKE_TIME));
    }

    /** Gives the store a bounded time to confirm. If it cannot, the commit of the result revokes once more. */
    void awaitRevocation() {
        if (revocation != null && !revocation.awaitEnd(AwakeClock.deadlineAfter(REVOKE_TIME))) {
            revocation.abandon();
        }
    }

    TokenLedger.Spending spending() {
        return steps.inStore("read the usage", () -> capabilities.spending(claim.runId()));
    }
}
