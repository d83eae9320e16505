package dev.rivumi.gateway;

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

    private final Attempt attempt;
    private final Kind kind;
    private final String code;
    private final String message;

    GatewayEvent(Attempt attempt, Kind kind, String code, String message) {
        this.attempt = attempt;
        this.kind = kind;
        this.code = code;
        this.message = message;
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

    @Override
    public String toString() {
        return attempt + ": " + kind + " " + code + ": " + message;
    }
}
