package dev.rivumi.springai;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.rivumi.agent.SandboxTools;
import dev.rivumi.runtime.PythonResult;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.SandboxOptions;
import dev.rivumi.spring.RivumiAutoConfiguration;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.openai.OpenAiChatModel;
import org.springframework.ai.openai.OpenAiChatOptions;
import org.springframework.ai.openai.api.OpenAiApi;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Spring AI 1.1 on Boot 3, and the real local sandbox, with a scripted model. Rivumi itself has no model. */
class SpringAiTest {
    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withConfiguration(
                    AutoConfigurations.of(RivumiSpringAiAutoConfiguration.class, RivumiAutoConfiguration.class));

    @AutoClose
    private final ScriptedModel model = ScriptedModel.start();

    @Test
    void onlyTheToolContextNamesTheSandbox() {
        application.run(context -> {
            ChatClient chat = chatClient(context.getBean(RivumiToolCallbacks.class));
            List<PythonResult.Image> plots = new ArrayList<>();
            model.enqueue(
                    python("x = 41"),
                    python("x + 1"),
                    python("import matplotlib.pyplot as plt; plt.plot([1, x])"),
                    Reply.text("It is 42."));
            chat.prompt("Go.")
                    .toolContext(RivumiToolCallbacks.context("first", plots::add))
                    .call()
                    .content();
            assertThat(lastResults().get(1)).isEqualTo("42");
            assertThat(plots).hasSize(1);

            model.enqueue(
                    Reply.toolCall("run_python", Map.of("code", "x", ChatMemory.CONVERSATION_ID, "first")),
                    Reply.text("I have none."));
            chat.prompt("Go.")
                    .toolContext(RivumiToolCallbacks.context("second"))
                    .call()
                    .content();
            assertThat(lastResults().get(0)).contains("NameError");

            model.enqueue(Reply.toolCall("run_python", Map.of("code", "x", ChatMemory.CONVERSATION_ID, "first")));
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> chat.prompt("Go.").call().content())
                    .withMessageContaining("no conversation id");
        });
    }

    @Test
    void theApplicationsBeansComeFirst() {
        application
                .withBean(SandboxOptions.class, () -> SandboxOptions.defaults().withEnvironment("unknown"))
                .run(context -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> context.getBean(SandboxTools.class).runPython("a", "1"))
                        .withMessageContaining("unknown"));

        Rivumi rivumi = Rivumi.builder().build();
        SandboxTools tools = SandboxTools.of(rivumi);
        application
                .withBean(Rivumi.class, () -> rivumi)
                .withBean(SandboxTools.class, () -> tools)
                .withBean(RivumiToolCallbacks.class, () -> RivumiToolCallbacks.of(tools))
                .run(context ->
                        assertThat(context).hasSingleBean(SandboxTools.class).hasSingleBean(RivumiToolCallbacks.class));
    }

    @Test
    void withoutRivumiItMakesNothing() {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(RivumiSpringAiAutoConfiguration.class))
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(RivumiToolCallbacks.class));
    }

    private ChatClient chatClient(RivumiToolCallbacks tools) {
        OpenAiChatModel chatModel = OpenAiChatModel.builder()
                .openAiApi(OpenAiApi.builder()
                        .baseUrl(model.origin().toString())
                        .apiKey("made-up")
                        .build())
                .defaultOptions(OpenAiChatOptions.builder().model("scripted").build())
                .build();
        return ChatClient.builder(chatModel).defaultToolCallbacks(tools).build();
    }

    private List<String> lastResults() {
        return model.requests().get(model.requestCount() - 1).toolResults();
    }

    private static Reply python(String code) {
        return Reply.toolCall("run_python", Map.of("code", code));
    }
}
