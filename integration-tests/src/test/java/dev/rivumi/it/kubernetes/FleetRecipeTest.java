package dev.rivumi.it.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.rivumi.gateway.Model;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The recipe of docs/recipes/fleet.md. */
@Tag("kubernetes")
class FleetRecipeTest {
    @AutoClose
    final ScriptedModel model = ScriptedModel.start();

    @AutoClose
    final HikariDataSource database = DoomedHost.database();

    @Test
    @Timeout(900)
    void aRunThatAFrontEndSubmitsSurvivesTheReplacementOfItsWorker() {
        model.enqueue(
                        Reply.toolCall(
                                "replace_text", Map.of("path", "calc.py", "old_text", "a - b", "new_text", "a + b")),
                        Reply.toolCall("run_command", Map.of("command", "sleep 100")))
                .otherwise(Reply.text("Fixed the sign."));
        Fleet fleet = new Fleet(
                database,
                Model.openAi("made-up-key", "scripted")
                        .withBaseUrl(model.baseUrl().toString()),
                Cluster.settings("loopback"));

        try (Rivumi frontEnd = fleet.startFrontEnd()) {
            RunRequest request = frontEnd.request("Make the tests pass.")
                    .file("calc.py", "def add(a, b):\n    return a - b\n")
                    .file("test_calc.py", "from calc import add\n\n\ndef test_add():\n    assert add(1, 2) == 3\n")
                    .allow("calc.py")
                    .check("python3", "-m", "pytest", "-q")
                    .build();
            // snippet submit
            SubmitOptions options =
                    SubmitOptions.defaults().withOwner("payments").withIdempotencyKey("ticket-4711");
            RunHandle run = frontEnd.submit(request, options);
            // end snippet

            try (Rivumi old = fleet.startWorker()) {
                await().atMost(Duration.ofMinutes(5))
                        .until(() -> model.requests().size() == 2);
            }
            try (Rivumi replacement = fleet.startWorker()) {
                RunResult result = run.await();

                assertThat(result.reason()).as(result.toJson()).contains(RunReason.VERIFIED);
                assertThat(result.patch()).contains("+    return a + b\n");
                assertThat(result.attempt()).isEqualTo(2);
            }
        }
        assertThat(Cluster.pods("loopback")).isEmpty();
    }
}
