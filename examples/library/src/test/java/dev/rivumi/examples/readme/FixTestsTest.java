package dev.rivumi.examples.readme;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FixTestsTest {
    @Test
    void fixesAProjectWithAModelThatTakesToolsOnlyOverResponses(@TempDir Path repo) throws IOException {
        Path source = Files.createDirectory(repo.resolve("src")).resolve("calc.py");
        Files.writeString(source, "def add(a, b):\n    return a - b\n");
        Files.writeString(
                repo.resolve("test_calc.py"), "from src.calc import add\ndef test_add(): assert add(1, 2) == 3\n");
        Reply edit =
                Reply.toolCall("replace_text", Map.of("path", "src/calc.py", "old_text", "a - b", "new_text", "a + b"));

        Reply likeOpenAi = Reply.from(request -> request.path().endsWith("/responses")
                ? Reply.byTurn(edit, Reply.text("Fixed."))
                : Reply.error(400, "Function tools are not supported in /v1/chat/completions. Use /v1/responses."));

        try (ScriptedModel model = ScriptedModel.start().otherwise(likeOpenAi).requireKey("made-up")) {
            FixTests.fix(repo, "made-up", model.baseUrl().toString());
        }

        assertThat(source).hasContent("def add(a, b):\n    return a + b\n");
    }
}
