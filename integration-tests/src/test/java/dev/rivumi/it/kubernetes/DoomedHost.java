package dev.rivumi.it.kubernetes;

import com.zaxxer.hikari.HikariDataSource;
import dev.rivumi.gateway.Model;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Command;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;

/** Starts one run that never ends, and prints its id and its sandbox's. It finds the cluster through KUBECONFIG. */
final class DoomedHost {
    private DoomedHost() {}

    /** Takes the model's URL. */
    public static void main(String[] arguments) {
        Rivumi rivumi = builder(Cluster.SETTINGS, database(), arguments[0])
                .agent(context ->
                        AgentOutcome.of(context.runInside(Command.of("sh", "-c", "trap '' HUP TERM; echo; sleep 900")
                                .withListener((stderr, bytes) -> System.out.println(context.runId() + " "
                                        + context.sandbox().id())))))
                .build();
        rivumi.run(rivumi.request("Wait.").file("a.txt", "a\n").build());
    }

    static Rivumi.Builder builder(Map<String, String> settings, HikariDataSource database, String modelUrl) {
        return Rivumi.builder()
                .backend("kubernetes", settings)
                .dataSource(database)
                .model(Model.openAi("made-up-key", "scripted").withBaseUrl(modelUrl))
                .tokenSecret(new byte[32])
                .maxRunning(1)
                .lease(Duration.ofSeconds(30));
    }

    static HikariDataSource database() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(Objects.requireNonNull(System.getenv("RIVUMI_TEST_JDBC"), "Run scripts/test kubernetes."));
        return pool;
    }
}
