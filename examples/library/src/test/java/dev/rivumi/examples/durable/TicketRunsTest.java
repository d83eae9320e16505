package dev.rivumi.examples.durable;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.Model;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.testkit.sandbox.FakeProvider;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TicketRunsTest {
    @Test
    void aTicketIsRunOnceAndFollowedAfterARestart(@TempDir Path state) {
        Rivumi.Builder host = Rivumi.builder()
                .model(Model.openAi("made-up", "m").withBaseUrl("http://127.0.0.1:1/v1"))
                .backend(new FakeProvider());
        String runId;
        try (Rivumi submitOnly = TicketRuns.startHost(host, state)) {
            RunRequest request = submitOnly.request("Explain.").build();
            runId = TicketRuns.start(submitOnly, request, "payments", "PAY-7");
            assertThat(TicketRuns.start(submitOnly, request, "payments", "PAY-7"))
                    .isEqualTo(runId);
        }

        try (Rivumi worker = TicketRuns.startHost(host.agent(context -> AgentOutcome.answered("Explained.")), state)) {
            List<RunEvent> events = new ArrayList<>();
            RunResult result = TicketRuns.resume(worker, runId, 1, events::add);

            assertThat(result.answer()).isEqualTo("Explained.");
            assertThat(events).extracting(RunEvent::type).startsWith("started").endsWith("finished");
        }
    }
}
