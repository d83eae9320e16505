package dev.rivumi.gateway;

import dev.rivumi.gateway.http.AttemptId;
import dev.rivumi.gateway.model.GatewayEventSink;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something that the gateway did for a run, or refused it. */
public final class GatewayEvent {
    /** What happened. More kinds may be added. */
    public enum Kind {
        /** A model call ended without the provider failing. */
        MODEL_CALLED,
        /** The provider could not be reached, answered with an error, or broke off. */
        MODEL_FAILED,
        /** A model request was not forwarded. */
        MODEL_REFUSED,
        /** The budget stopped the agent. */
        BUDGET_EXHAUSTED,
        /** A host, a request on a route or a connection was denied. */
        EGRESS_DENIED
    }

    /** A model call that has ended. It holds no text of the request or the reply. */
    public static final class Call {
        private final GatewayEventSink.EndedCall ended;

        private Call(GatewayEventSink.EndedCall ended) {
            this.ended = ended;
        }

        /** The model that was called. */
        public Model model() {
            return ended.model();
        }

        /** When the budget allowed the call. */
        public Instant started() {
            return ended.started();
        }

        /** How long it took from then. */
        public Duration duration() {
            return ended.duration();
        }

        /** What it cost, and how the provider failed if it did. */
        public Settlement settlement() {
            return ended.settlement();
        }
    }

    private final AttemptId attempt;
    private final Kind kind;
    private final String code;
    private final String message;
    private final @Nullable Call call;

    GatewayEvent(AttemptId attempt, Kind kind, String code, String message, GatewayEventSink.@Nullable EndedCall call) {
        this.attempt = attempt;
        this.kind = kind;
        this.code = code;
        this.message = message;
        this.call = call == null ? null : new Call(call);
    }

    /** The run that it happened to. */
    public String runId() {
        return attempt.runId();
    }

    /** The attempt of that run. */
    public int attempt() {
        return attempt.number();
    }

    /** What happened. */
    public Kind kind() {
        return kind;
    }

    /** A stable name for the cause, such as {@code side_door_closed} or {@code host_not_allowed}. */
    public String code() {
        return code;
    }

    /** One short line, safe to store, log and show. For a refusal it says what was refused and how to allow it. */
    public String message() {
        return message;
    }

    /** The call, for {@link Kind#MODEL_CALLED} and {@link Kind#MODEL_FAILED}. */
    public Optional<Call> call() {
        return Optional.ofNullable(call);
    }

    @Override
    public String toString() {
        return attempt + ": " + kind + " " + code + ": " + message;
    }
}
