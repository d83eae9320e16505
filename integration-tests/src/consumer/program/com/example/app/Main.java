package com.example.app;

import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** Runs the README's program on a project in the given empty folder, and then makes an OkHttp call of its own. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws IOException {
        Path project = Path.of(args[0]);
        Path answer = Files.createDirectory(project.resolve("src")).resolve("answer.py");
        Files.writeString(answer, "VALUE = 41\n");
        Files.writeString(
                project.resolve("test_answer.py"), "from src import answer\ndef test(): assert answer.VALUE == 42\n");
        Reply edit = Reply.toolCall("write_file", Map.of("path", "src/answer.py", "content", "VALUE = 42\n"));

        try (ScriptedModel model = ScriptedModel.start(edit, Reply.text("Done."))) {
            FixTests.fix(project, "made-up", model.baseUrl().toString());
            System.out.print("The project has " + Files.readString(answer));

            Request request = new Request.Builder().url(model.origin() + "/own").build();
            try (Response response = new OkHttpClient().newCall(request).execute()) {
                System.out.println("The application's call got " + response.code());
            }
        }
    }
}
