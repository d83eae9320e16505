package dev.rivumi.it.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.agent.Agents;
import dev.rivumi.client.RivumiClient;
import dev.rivumi.gateway.Model;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.TranscriptEntry;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Transcripts and follow-ups through the real server, with the bundled agent in real sandboxes. */
class EarlierRunsApiTest extends ApiFixture {
    @Test
    void onlyItsOwnerReadsARunsTranscriptOrFollowsItUp() throws IOException {
        try (ScriptedModel model = ScriptedModel.start().otherwise(Reply.text("It rounds down."));
                Rivumi rivumi = Rivumi.builder()
                        .backend("local")
                        .model(Model.openAi("made-up", "m")
                                .withBaseUrl(model.baseUrl().toString()))
                        .agent(Agents.bundled())
                        .keepTranscripts()
                        .build()) {
            restart(rivumi, builder -> builder);
            RivumiClient alice = client("alice-key");
            RivumiClient bob = client("bob-key");
            RunHandle first = alice.submit(alice.request("How does it round?").build());
            first.await();
            RunHandle second =
                    alice.submit(alice.request("Why?").followUp(first.id()).build());
            second.await();
            String path = "/v1/runs/" + second.id() + "/transcript";

            List<TranscriptEntry> entries = second.transcript().toList();
            assertThat(entries).isEqualTo(rivumi.find(second.id()).orElseThrow().transcript(0));
            assertThat(entries.get(0).request())
                    .containsSubsequence("Why?", "> How does it round?", "> It rounds down.");
            assertThat(get(path + "?after=" + entries.size(), ALICE).body()).isEqualTo("{\"entries\":[]}");
            assertThat(get(path + "?after=-1", ALICE).body()).contains("invalid_parameter");
            assertThat(get(path, BOB).body())
                    .contains("run_not_found")
                    .isEqualTo(get("/v1/runs/unknown/transcript", BOB).body());
            assertThatThrownBy(() ->
                            bob.submit(bob.request("Why?").followUp(first.id()).build()))
                    .hasMessageStartingWith("invalid_follow_up at /followUp");
        }
    }

    private RivumiClient client(String key) {
        RivumiClient client =
                RivumiClient.builder(server.url(), key).httpClient(HTTP).build();
        opened.add(client);
        return client;
    }
}
