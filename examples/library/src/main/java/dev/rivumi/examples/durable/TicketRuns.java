package dev.rivumi.examples.durable;

import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunListener;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.Runs;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.Rivumi;
import java.nio.file.Path;

/** Starts one run for each ticket, however often it is asked to, and follows it from any host. */
public final class TicketRuns {
    private TicketRuns() {}

    /** Starts a host whose runs outlive it. The builder has its model and its agent. */
    public static Rivumi startHost(Rivumi.Builder builder, Path stateFolder) {
        // snippet host
        Rivumi rivumi = builder.stateFolder(stateFolder).maxRunning(4).build();
        Runtime.getRuntime().addShutdownHook(new Thread(rivumi::close));
        // end snippet
        return rivumi;
    }

    /** Returns the run's id, for the application to keep. */
    public static String start(Runs runs, RunRequest request, String team, String ticket) {
        // snippet submit
        SubmitOptions options = SubmitOptions.defaults().withOwner(team).withIdempotencyKey(ticket);
        String runId = runs.submit(request, options).id();
        // end snippet
        return runId;
    }

    /** Hands over the events that were not yet seen, and waits for the result. */
    public static RunResult resume(Runs runs, String runId, long lastSeen, RunListener listener) {
        // snippet follow
        RunHandle run = runs.find(runId).orElseThrow();
        RunResult result = run.follow(lastSeen, listener);
        // end snippet
        return result;
    }
}
