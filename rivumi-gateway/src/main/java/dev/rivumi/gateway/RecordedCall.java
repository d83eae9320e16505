package dev.rivumi.gateway;

import java.time.Duration;
import java.time.Instant;

/**
 * One model call as the agent made it and saw it answered, with keys and the run's token overwritten by asterisks.
 *
 * @param runId the run that made it
 * @param attempt the run's attempt
 * @param startedAt when its head arrived
 * @param duration the time until its reply ended
 * @param path the API's path; empty if this stands for one or more calls that could not be kept
 * @param request the request's body
 * @param status the reply's HTTP status; 0 if there was no reply
 * @param reply the reply's body: JSON, or an event stream
 * @param broken whether the connection was dropped before the reply's end
 * @param cut whether the end of either body is left out here
 */
public record RecordedCall(
        String runId,
        int attempt,
        Instant startedAt,
        Duration duration,
        String path,
        String request,
        int status,
        String reply,
        boolean broken,
        boolean cut) {

    /** Returns the mark for calls that are missing from this time on. */
    public static RecordedCall gap(String runId, int attempt, Instant from) {
        return new RecordedCall(runId, attempt, from, Duration.ZERO, "", "", 0, "", false, true);
    }

    /** Leaves the bodies out, because they may be private. */
    @Override
    public String toString() {
        return "RecordedCall[" + runId + " " + path + " " + status + "]";
    }
}
