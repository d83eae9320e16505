package com.example.chat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CodeInterpreterChatTest {
    @AutoClose
    private final ScriptedModel model = ScriptedModel.start();

    @TempDir
    private Path folder;

    @Test
    void keepsVariablesBetweenQuestionsAndFilesOverARestart() throws IOException {
        model.enqueue(python("x = 41; open('x.txt', 'w').write(str(x))"), Reply.text("Noted."));
        model.enqueue(python("import matplotlib.pyplot as plt; plt.plot([1, x]); x + 1"), Reply.text("It is 42."));

        List<String> shown = chat("Remember 41.\nAdd 1, and plot it.\n");

        assertThat(shown).hasSize(3).startsWith("Noted.", "It is 42.");
        assertThat(ImageIO.read(new File(shown.get(2))).getWidth()).isPositive();
        assertThat(model.requests().get(3).toolResults().get(1)).startsWith("42");

        model.enqueue(python("open('x.txt').read()"), Reply.text("It was 41."));
        chat("What was it?\n");
        assertThat(model.requests().get(5).toolResults().get(0))
                .contains("were lost")
                .endsWith("'41'");
    }

    private List<String> chat(String questions) throws IOException {
        ChatModel chatModel = OpenAiChatModel.builder()
                .baseUrl(model.baseUrl().toString())
                .apiKey("made-up")
                .modelName("scripted")
                .build();
        StringWriter shown = new StringWriter();
        CodeInterpreterChat.chat(chatModel, folder, new Scanner(questions), new PrintWriter(shown));
        return shown.toString().lines().toList();
    }

    private static Reply python(String code) {
        return Reply.toolCall("run_python", Map.of("code", code));
    }
}
