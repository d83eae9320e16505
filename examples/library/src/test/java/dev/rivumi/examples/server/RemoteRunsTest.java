package dev.rivumi.examples.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.Model;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.server.RivumiServer;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class RemoteRunsTest {
    @Test
    void aClientGetsACheckedPatch() throws IOException {
        try (Rivumi rivumi = Rivumi.builder()
                        .model(Model.openAi("made-up", "unused").withBaseUrl("http://127.0.0.1:1/v1"))
                        .agent(Agent.command("sh", "-c", "echo Hello > greeting.txt"))
                        .build();
                RivumiServer server = RemoteRuns.serve(rivumi, 0, "one", "two")) {
            RunResult result = RemoteRuns.fixTypo(server.url(), "two");

            assertThat(result.reason()).contains(RunReason.VERIFIED);
            assertThat(result.owner()).isEqualTo("billing");
            assertThat(result.patch()).contains("-Helo\n+Hello\n");
        }
    }
}
