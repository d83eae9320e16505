package dev.rivumi.runtime.lifecycle;

import dev.rivumi.core.internal.Trace;
import dev.rivumi.gateway.GatewayEvent;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.Cleanup;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.run.UntrustedText;
import dev.rivumi.runtime.store.Claim;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One claimed run on this host, until its outcome is committed. One thread runs it; any may stop it. */
public final class Attempt {
    private static final Logger LOG = LoggerFactory.getLogger(Attempt.class);
    private static final int MAX_MESSAGE_CHARS = 4_000;

    private final Services services;
    private final Claim claim;
    private final String host;
    private final HeapBudget.Share heap;
    private final Steps steps;
    private final Redactor redactor = new Redactor();
    private final RunLog log;
    private final RunSandboxes sandboxes = new RunSandboxes();

    public Attempt(Services services, Claim claim, String host, HeapBudget.Share heap) {
        this.services = services;
        this.claim = claim;
        this.host = host;
        this.heap = heap;
        steps = new Steps(services.threads());
        log = new RunLog(claim, services, redactor);
    }

    public Claim claim() {
        return claim;
    }

    /** Returns the id under which this host claimed it. */
    public String host() {
        return host;
    }

    public void cancel() {
        steps.stop(RunEnded.cancelled());
    }

    public void lose(String why) {
        steps.stop(new RunEnded(RunReason.HOST_LOST, why + " Submit the request again."));
    }

    public void report(GatewayEvent event) {
        log.add(event);
    }

    public void flushEvents() {
        if (!log.flush()) {
            lose("Another host took it over.");
        }
    }

    /** Does the work and commits its outcome. Unless the request is given, it is read from the store. */
    public void run(@Nullable RunRequest request) {
        RunResult.Builder result = RunResult.builder(claim.runId());
        RunEnded verdict = work(request, result);
        if (verdict.reason().status() == RunStatus.COMPLETED && !sandboxes.allDestroyed()) {
            verdict = new RunEnded(
                    RunReason.CLEANUP_FAILED,
                    verdict.message() + " But a sandbox is not confirmed gone. The runtime will keep trying to destroy"
                            + " it; check the backend.");
        }
        // The commit revokes the token too, in the same transaction, so no stored result has a live one.
        commit(result.reason(verdict.reason())
                .message(UntrustedText.line(redactor.redact(verdict.message(), MAX_MESSAGE_CHARS)))
                .cleanup(new Cleanup(true, sandboxes.allDestroyed()))
                .build());
    }

    private RunEnded work(@Nullable RunRequest given, RunResult.Builder result) {
        try {
            log.add(RunEvent.STARTED, "A host took the run.", Map.of("attempt", Integer.toString(claim.attempt())));
            RunRequest request = given != null ? given : steps.inStore("read the request", this::load);
            return new Work(new Job(services, claim, request, steps, log, redactor, result), sandboxes, heap).run();
        } catch (RunEnded verdict) {
            return verdict;
        } catch (RuntimeException | Error e) {
            LOG.error("Run {} failed on the host.", claim.runId(), Trace.of(e));
            return RunEnded.because("finish the run", e);
        }
    }

    private RunRequest load() {
        try {
            return services.store().claims().request(claim, services.offer().validator());
        } catch (RequestRefusedException e) {
            throw new RunEnded(
                    RunReason.SETUP_FAILED,
                    "The host that took this run does not allow it. Give all hosts of a store the same settings. "
                            + e.getMessage());
        }
    }

    /** Waits for a store that is down, since the outcome has been paid for. Only closing the host ends the wait. */
    private void commit(RunResult outcome) {
        try {
            if (Steps.patiently(() -> log.finish(outcome))) {
                LOG.debug(
                        "Run {} ended its attempt: {}",
                        claim.runId(),
                        outcome.reason().orElseThrow());
            } else {
                LOG.warn("Run {} was ended by another host, so this host's outcome is dropped.", claim.runId());
            }
        } catch (Exception e) {
            LOG.warn(
                    "The outcome of run {} was not stored, so it will end as host_lost: {}",
                    claim.runId(),
                    UntrustedText.line(e.toString(), 1_000));
        }
    }
}
