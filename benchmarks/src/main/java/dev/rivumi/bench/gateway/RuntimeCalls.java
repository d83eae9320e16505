package dev.rivumi.bench.gateway;

import dev.rivumi.bench.Report;
import dev.rivumi.bench.Target;
import dev.rivumi.bench.Timings;
import dev.rivumi.gateway.Model;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.testkit.sandbox.FakeProvider;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;

/** A model call through a whole {@link Rivumi} with a state folder, by turns with nginx and a bare commit of SQLite. */
final class RuntimeCalls {
    /** A run stores only so many events of a type, and each call here must pay for its own. */
    private static final int CALLS_PER_RUN = 1_000;

    private static final int WARM_UP_RUNS = 6;
    private static final int RUNS = 3;

    private RuntimeCalls() {}

    static void compare(Model model, Peer nginx, Path folder) throws Exception {
        List<List<Timings>> runs = new CopyOnWriteArrayList<>();
        Semaphore storedEvents = new Semaphore(0);
        try (Connection bare = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("bare.db"));
                PreparedStatement commit = oneRowCommit(bare)) {
            Agent agent = context -> {
                byte[] request = GatewayBenchmark.request(context.token());
                try (Peer ours = Peer.connect(context.gatewayUrl().getPort(), GatewayBenchmark.READ_BYTES)) {
                    // The call's event is stored in the background. That must not slow the baselines.
                    runs.add(Timings.interleave(
                            0,
                            CALLS_PER_RUN,
                            () -> ours.call(request),
                            storedEvents::acquire,
                            () -> nginx.call(request),
                            commit::executeUpdate));
                }
                return AgentOutcome.answered("");
            };
            try (Rivumi rivumi = Rivumi.builder()
                    .model(model)
                    .agent(agent)
                    .backend(new FakeProvider())
                    .stateFolder(folder.resolve("rivumi"))
                    .policy(RequestPolicy.builder()
                            .steps(CALLS_PER_RUN, CALLS_PER_RUN)
                            .tokens(1L << 40, 1L << 40)
                            .build())
                    .listener(event -> storedEvents.release(event.type().equals(RunEvent.MODEL_CALL) ? 1 : 0))
                    .build()) {
                for (int run = 0; run < WARM_UP_RUNS + RUNS; run++) {
                    RunResult result = rivumi.run(rivumi.request("Call.").build());
                    if (result.usage().outputTokens() != 100L * CALLS_PER_RUN) {
                        throw new IllegalStateException("The store did not count every call: " + result);
                    }
                }
            }
        }
        report(pooled(runs, 0), pooled(runs, 2), pooled(runs, 3));
    }

    private static void report(Timings ours, Timings nginx, Timings commit) {
        double twoCommits = 2 * commit.medianMillis();
        Report.note("  beside a whole Rivumi", "nginx " + nginx + " | one commit " + commit);
        Report.millis("  Rivumi; 2 x nginx + 2 commits", ours, Target.atMost(2 * nginx.medianMillis() + twoCommits));
        Report.millis(
                "  Rivumi; 2 x (nginx + 2 commits)", ours, Target.atMost(2 * (nginx.medianMillis() + twoCommits)));
    }

    private static Timings pooled(List<List<Timings>> runs, int task) {
        return Timings.merge(
                runs.stream().skip(WARM_UP_RUNS).map(run -> run.get(task)).toList());
    }

    /** The least that the store can commit, with the store's own settings. */
    private static PreparedStatement oneRowCommit(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate("PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                    + " CREATE TABLE counter (n INTEGER); INSERT INTO counter VALUES (0)");
        }
        return connection.prepareStatement("UPDATE counter SET n = n + 1");
    }
}
