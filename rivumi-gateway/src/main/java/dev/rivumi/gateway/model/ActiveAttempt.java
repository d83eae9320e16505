package dev.rivumi.gateway.model;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.gateway.GatewayEvent;
import dev.rivumi.gateway.http.AttemptId;
import dev.rivumi.gateway.http.ClientSocket;
import dev.rivumi.gateway.http.Refusal;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one attempt has going on in this gateway. Each user gets it from {@link ActiveAttempts#enter} and closes it once. */
public final class ActiveAttempt implements AutoCloseable {
    private static final int MAX_REFUSAL_EVENTS = 1_000;
    private static final Logger LOG = LoggerFactory.getLogger(ActiveAttempt.class);
    private static final Duration SETTLING_TIME = Duration.ofSeconds(2);

    /** A model call's place among the attempt's calls. A socket has one call after another, and they may overlap. */
    final class Call implements AutoCloseable {
        private final ClientSocket socket;
        private volatile boolean granted;

        private Call(ClientSocket socket) {
            this.socket = socket;
        }

        /** Until now the call has asked the ledger itself, and would rather give its refusal than be cut. */
        void markGranted() {
            granted = true;
        }

        @Override
        public void close() {
            synchronized (calls) {
                calls.remove(this);
                calls.notifyAll();
            }
            socket.owner().setInUse(socket, false);
        }
    }

    private final AttemptId attempt;
    private final GatewayEventSink listener;
    private final Runnable onClose;
    private final Set<Call> calls = new HashSet<>();
    private final AtomicInteger refusals = new AtomicInteger();

    ActiveAttempt(AttemptId attempt, GatewayEventSink listener, Runnable onClose) {
        this.attempt = attempt;
        this.listener = listener;
        this.onClose = onClose;
    }

    public AttemptId attempt() {
        return attempt;
    }

    Call beginCall(ClientSocket socket, int most) throws Refusal {
        Call call = new Call(socket);
        synchronized (calls) {
            if (calls.size() >= most) {
                throw new Refusal(
                        429,
                        "too_many_calls",
                        "The run has too many model calls open at once. The operator can allow more with "
                                + "GatewayLimits.withMaxConnectionsPerRun.");
            }
            calls.add(call);
        }
        socket.owner().setInUse(socket, true);
        return call;
    }

    boolean hasGrantedCalls() {
        return snapshot().stream().anyMatch(call -> call.granted);
    }

    void cutGrantedCalls() {
        snapshot().stream().filter(call -> call.granted).forEach(call -> call.socket.close());
    }

    public void cutAllCalls() {
        snapshot().forEach(call -> call.socket.close());
    }

    void cutAbandonedCalls() {
        snapshot().forEach(call -> call.socket.closeIfClientLeft());
    }

    private List<Call> snapshot() {
        synchronized (calls) {
            return List.copyOf(calls);
        }
    }

    /** Waits until some call ends, for at most the given time. */
    void awaitAnyCall(long millis) throws InterruptedException {
        synchronized (calls) {
            calls.wait(millis);
        }
    }

    public void awaitNoCalls() {

        synchronized (calls) {
            try {
                Deadline.after(SETTLING_TIME).await(calls, calls::isEmpty);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Reports a refusal. They cost a sandbox nothing, so there is a cap, lest it fill the listener's store. */
    public void report(GatewayEvent.Kind kind, Refusal refusal) {
        int count = refusals.updateAndGet(before -> Math.min(before, MAX_REFUSAL_EVENTS + 1) + 1);
        if (count <= MAX_REFUSAL_EVENTS) {
            report(kind, refusal.code(), refusal.text(), null);
        } else if (count == MAX_REFUSAL_EVENTS + 1) {
            report(kind, "too_many_refusals", "This run's further refusals are not reported.", null);
        }
    }

    void report(GatewayEvent.Kind kind, String code, String message, GatewayEventSink.@Nullable EndedCall call) {
        // Not the message, which may quote a sandbox's text.
        LOG.debug("{}: {} {}", attempt, kind, code);
        try {
            listener.accept(attempt, kind, code, message, call);
        } catch (RuntimeException e) {
            LOG.warn("{}: the gateway's listener threw.", attempt, e);
        }
    }

    @Override
    public void close() {
        onClose.run();
    }
}
