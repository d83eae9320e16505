package dev.rivumi.sandbox.docker;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.docker.Engine.Query;
import dev.rivumi.sandbox.guest.backend.Deadline;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Removes a container, and believes only an engine that says that there is no such container. */
final class ContainerRemoval {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(5);
    private static final Duration RECONNECT_PAUSE = Duration.ofMillis(250);
    private static final int CONNECTIONS = 4;

    private ContainerRemoval() {}

    /**
     * Keeps asking until the deadline. An engine that is already removing it answers 409, and a busy one 500.
     *
     * @param unanswered the call that creates it, if that got no answer and the engine may still be at work on it
     */
    static void confirm(Engine engine, String container, @Nullable Query unanswered, Deadline deadline) {
        Query delete =
                Query.delete("/containers/" + container).with("force", "true").with("v", "true");
        boolean mayAppear = unanswered != null;
        String obstacle = "it is still there";
        while (!deadline.hasPassed()) {
            EngineAnswer answer = ask(engine, delete, deadline);
            if (answer.succeeded()) {
                mayAppear = false;
                answer = ask(engine, Query.get("/containers/" + container + "/json"), deadline);
            }
            if (!answer.isNoSuchContainer()) {
                obstacle = answer.succeeded() ? obstacle : answer.toString();
            } else if (mayAppear && unanswered != null) {
                // Only one call can have the name, so after this there is either a container to remove or none to come.
                EngineAnswer repeated = engine.call(unanswered, deadline);
                mayAppear = repeated.succeeded() || repeated.isNameInUse();
            } else {
                return;
            }
            deadline.pause(FIRST_PAUSE);
        }
        throw new SandboxException(
                Kind.TIMED_OUT, "The container " + container + " was not confirmed gone: " + obstacle + ". Try again.");
    }

    /** Outlasts a dropped connection, but does not spend the whole deadline on an engine that is down. */
    private static EngineAnswer ask(Engine engine, Query repeatable, Deadline deadline) {
        for (int tries = 1; ; tries++) {
            try {
                return engine.call(repeatable, deadline);
            } catch (SandboxException e) {
                if (e.kind() != Kind.UNAVAILABLE || tries == CONNECTIONS) {
                    throw e;
                }
                deadline.pause(RECONNECT_PAUSE.multipliedBy(tries));
            }
        }
    }
}
