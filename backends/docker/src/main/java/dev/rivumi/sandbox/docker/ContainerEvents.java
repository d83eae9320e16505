package dev.rivumi.sandbox.docker;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.docker.Engine.Query;
import dev.rivumi.sandbox.guest.backend.Deadline;
import java.time.Duration;
import java.util.List;

/** Why a container ended, from the engine's recent events: the container itself has been removed by then. */
final class ContainerEvents {
    private static final Duration MAX_WAIT = Duration.ofSeconds(5);

    /** An earlier event was a command's, which the sandbox survived. */
    private static final long SAME_MOMENT_NANOS = Duration.ofSeconds(2).toNanos();

    private static final String KILLED = "137";

    private long outOfMemoryAt;
    private long diedAt;
    private boolean killed;
    private boolean killedOnRequest;

    private ContainerEvents() {}

    static boolean ranOutOfMemory(Engine engine, String container) {
        ContainerEvents events = new ContainerEvents();
        Query query = Query.get("/events").with("since", "1").filteredBy("container", List.of(container));
        try {
            engine.follow("report events", query, Deadline.after(MAX_WAIT), Duration.ZERO, events::read);
        } catch (SandboxException ignored) {
            // What has been read so far may be enough.
        }
        return events.killed
                && !events.killedOnRequest
                && Math.abs(events.diedAt - events.outOfMemoryAt) < SAME_MOMENT_NANOS;
    }

    /** Returns whether more events may follow. */
    private boolean read(JsonNode event) {
        String action = event.path("Action").asText();
        switch (action) {
            case "oom" -> outOfMemoryAt = event.path("timeNano").asLong();
            case "kill" -> killedOnRequest = true;
            case "die" -> {
                diedAt = event.path("timeNano").asLong();
                killed = event.at("/Actor/Attributes/exitCode").asText().equals(KILLED);
            }
            default -> {}
        }
        return !action.equals("destroy") && !action.equals("remove");
    }
}
