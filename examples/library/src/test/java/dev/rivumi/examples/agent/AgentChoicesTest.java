package dev.rivumi.examples.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.Model;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentChoicesTest {
    @Test
    void theBundledAgentMakesATestPass(@TempDir Path project) throws IOException {
        Files.writeString(project.resolve("test_a.py"), "def test_a():\n    from src.a import A\n    assert A == 42\n");
        try (ScriptedModel model = ScriptedModel.start(
                Reply.toolCall("write_file", Map.of("path", "src/a.py", "content", "A = 42\n")), Reply.text("Done."))) {
            RunResult result = AgentChoices.fix(
                    Model.openAi("made-up", "scripted")
                            .withBaseUrl(model.baseUrl().toString()),
                    project);

            assertThat(result.reason()).as(result.message()).contains(RunReason.VERIFIED);
        }
    }
}
