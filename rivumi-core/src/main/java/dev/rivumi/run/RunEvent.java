package dev.rivumi.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.core.internal.Json;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Something that happened in a run.
 *
 * <p>Later releases may add types and attributes, so skip those you do not know. The message and attributes can hold
 * text from the sandbox: see {@link UntrustedText}.
 *
 * @param runId the run's id
 * @param sequence its place among the run's events, counting from 1
 * @param time when it happened
 * @param type what kind of event it is, usually one of the constants here
 * @param message what happened, for people
 * @param attributes its details, for programs, sorted by name
 */
public record RunEvent(
        String runId, long sequence, Instant time, String type, String message, Map<String, String> attributes) {
    /** The run was stored. Always the first event. */
    public static final String QUEUED = "queued";
    /** A host began an attempt. */
    public static final String STARTED = "started";
    /** A sandbox is ready and holds its files. */
    public static final String SANDBOX_READY = "sandbox_ready";
    /** The environment's set-up ran, or its earlier result was reused. */
    public static final String SETUP = "setup";
    /** The agent started. */
    public static final String AGENT_STARTED = "agent_started";
    /** The agent said what it is doing. Untrusted. */
    public static final String AGENT_PROGRESS = "agent_progress";
    /** The agent ended. */
    public static final String AGENT_FINISHED = "agent_finished";
    /** The gateway relayed a call to the model. */
    public static final String MODEL_CALL = "model_call";
    /** The gateway refused a call to the model. */
    public static final String MODEL_REFUSED = "model_refused";
    /** The gateway refused to reach a host or route. */
    public static final String EGRESS_DENIED = "egress_denied";
    /** The host computed the patch. */
    public static final String PATCH_READY = "patch_ready";
    /** A check started. */
    public static final String CHECK_STARTED = "check_started";
    /** A check ended. */
    public static final String CHECK_FINISHED = "check_finished";
    /** The run reached its terminal state. Always the last event. */
    public static final String FINISHED = "finished";

    /** Refuses nulls, and copies the attributes. */
    public RunEvent {
        Objects.requireNonNull(runId, "runId");
        Objects.requireNonNull(time, "time");
        Objects.requireNonNull(type, "type");
        Objects.requireNonNull(message, "message");
        attributes = Collections.unmodifiableMap(new TreeMap<>(Map.copyOf(attributes)));
    }

    /** Returns an event, for implementations of {@link Runs} and for tests. */
    public static RunEvent of(
            String runId, long sequence, Instant time, String type, String message, Map<String, String> attributes) {
        return new RunEvent(runId, sequence, time, type, message, attributes);
    }

    /**
     * Reads what {@link #toJson()} wrote, in this release or another. Unknown fields are skipped.
     *
     * @throws IllegalArgumentException if it is not an event
     */
    public static RunEvent fromJson(String json) {
        JsonNode root = Json.parse(json);
        return new RunEvent(
                Json.requiredText(root, "runId"),
                Json.requiredNumber(root, "sequence"),
                Json.instant(root, "time").orElseThrow(() -> Json.malformed("time")),
                Json.requiredText(root, "type"),
                Json.text(root, "message").orElse(""),
                Json.map(root, "attributes"));
    }

    /** Returns it as one line of JSON. */
    public String toJson() {
        return Json.write(out -> {
            out.writeStartObject();
            out.writeStringField("runId", runId);
            out.writeNumberField("sequence", sequence);
            out.writeStringField("time", time.toString());
            out.writeStringField("type", type);
            out.writeStringField("message", message);
            Json.writeMap(out, "attributes", attributes);
            out.writeEndObject();
        });
    }

    /** Gives one line that is safe to log. */
    @Override
    public String toString() {
        return UntrustedText.line(runId + " #" + sequence + " " + type + ": " + message);
    }
}
