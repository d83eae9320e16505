package dev.rivumi.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.core.internal.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * One model call of a run, as the agent made it and saw it answered. Provider keys and the run's token are overwritten
 * by asterisks. The bodies are {@linkplain UntrustedText untrusted text}.
 *
 * @param number its place in the transcript, from 1, in the order in which calls ended
 * @param attempt the run's attempt
 * @param startedAt when the gateway received it
 * @param duration the time until its reply ended
 * @param path the API, such as {@code /v1/messages}; empty if this stands for one or more calls that were not kept
 * @param request the request's body, with all the history that it repeats
 * @param status the reply's HTTP status; 0 if there was no reply
 * @param reply the reply's body: JSON, or an event stream
 * @param broken whether the connection was dropped before the reply's end
 * @param cut whether the transcript leaves out the end of either body, or whole calls
 */
public record TranscriptEntry(
        long number,
        int attempt,
        Instant startedAt,
        Duration duration,
        String path,
        String request,
        int status,
        String reply,
        boolean broken,
        boolean cut) {

    /**
     * Reads a page of the HTTP API, which has what {@link #toJson()} wrote under {@code "entries"}.
     *
     * @throws IllegalArgumentException if it is not one
     */
    public static List<TranscriptEntry> listFromJson(String page) {
        JsonNode root = Json.parse(page);
        if (!root.hasNonNull("entries")) {
            throw Json.malformed("entries");
        }
        return List.copyOf(Json.list(root, "entries", TranscriptEntry::read));
    }

    /** Returns it as one line of JSON, in which the bodies are strings. */
    public String toJson() {
        return Json.write(out -> {
            out.writeStartObject();
            out.writeNumberField("number", number);
            out.writeNumberField("attempt", attempt);
            out.writeStringField("startedAt", startedAt.toString());
            out.writeNumberField("durationMillis", duration.toMillis());
            out.writeStringField("path", path);
            out.writeNumberField("status", status);
            out.writeBooleanField("broken", broken);
            out.writeBooleanField("cut", cut);
            out.writeStringField("request", request);
            out.writeStringField("reply", reply);
            out.writeEndObject();
        });
    }

    /** Leaves the bodies out, because they may be private. */
    @Override
    public String toString() {
        return "TranscriptEntry[" + number + " " + UntrustedText.line(path) + " " + status + "]";
    }

    private static TranscriptEntry read(JsonNode entry) {
        return new TranscriptEntry(
                Json.requiredNumber(entry, "number"),
                (int) Json.requiredNumber(entry, "attempt"),
                Json.instant(entry, "startedAt").orElseThrow(() -> Json.malformed("startedAt")),
                Duration.ofMillis(Json.requiredNumber(entry, "durationMillis")),
                Json.requiredText(entry, "path"),
                Json.requiredText(entry, "request"),
                (int) Json.requiredNumber(entry, "status"),
                Json.requiredText(entry, "reply"),
                Json.flag(entry, "broken"),
                Json.flag(entry, "cut"));
    }
}
