package dev.rivumi.examples.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.agent.CommandHook;
import dev.rivumi.agent.Decision;
import dev.rivumi.gateway.Model;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import org.junit.jupiter.api.Test;

class ShellAgentTest {
    @Test
    void anApplicationsOwnAgentGetsACheckedPatch() {
        CommandHook noRemoving = (run, command) ->
                command.toString().contains("rm ") ? Decision.deny("Edit it instead.") : Decision.allow();
        try (ScriptedModel model = ScriptedModel.start(
                        Reply.text("$ rm note.txt"), Reply.text("$ echo new >note.txt"), Reply.text("It is new."));
                Rivumi rivumi = Rivumi.builder()
                        .model(Model.openAi("made-up", "scripted")
                                .withBaseUrl(model.baseUrl().toString()))
                        .agent(new ShellAgent(noRemoving))
                        .build()) {

            RunResult result = rivumi.run(rivumi.request("Renew the note.")
                    .file("note.txt", "old\n")
                    .allow("note.txt")
                    .check("git", "diff", "--check")
                    .build());

            assertThat(result.reason()).contains(RunReason.VERIFIED);
            assertThat(result.answer()).isEqualTo("It is new.");
            assertThat(result.patch()).endsWith("-old\n+new\n");
            assertThat(result.usage().modelRequests()).isEqualTo(3);
            assertThat(model.requests().get(1).body()).contains("Edit it instead.");
        }
    }
}
