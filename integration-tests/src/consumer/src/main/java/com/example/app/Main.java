package com.example.app;

import dev.rivumi.agent.Agents;
import dev.rivumi.gateway.Model;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Does the main job in the given empty folder, and prints the result. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws IOException {
        Path project = Path.of(args[0]);
        Files.writeString(project.resolve("answer.py"), "VALUE = 41\n");
        Files.writeString(project.resolve("test_answer.py"), "import answer\ndef test(): assert answer.VALUE == 42\n");
        Reply edit = Reply.toolCall("write_file", Map.of("path", "answer.py", "content", "VALUE = 42\n"));

        try (ScriptedModel scripted = ScriptedModel.start(edit, Reply.text("Done."));
                Rivumi rivumi = Rivumi.builder()
                        .model(Model.openAi("made-up", "scripted")
                                .withBaseUrl(scripted.baseUrl().toString()))
                        .agent(Agents.bundled())
                        .build()) {
            RunResult result = rivumi.run(rivumi.request("Make the tests pass.")
                    .directory(project)
                    .allow("answer.py")
                    .check("git", "diff", "--check")
                    .check("python3", "-m", "pytest", "-q")
                    .build());
            System.out.println(result.toJson());
        }
    }
}
