package dev.rivumi.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.langchain4j.code.CodeExecutionEngine;
import dev.langchain4j.memory.chat.MessageWindowChatMemory;
import dev.langchain4j.model.anthropic.AnthropicChatModel;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.langchain4j.service.AiServices;
import dev.langchain4j.service.MemoryId;
import dev.langchain4j.service.Result;
import dev.langchain4j.service.UserMessage;
import dev.rivumi.agent.SandboxTools;
import dev.rivumi.runtime.PythonResult;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.testkit.model.ModelRequest;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The real framework and the real local sandbox, with a scripted model. */
class LangChain4jTest {
    private static final String PLOT = "import matplotlib.pyplot as plt; plt.plot([1, 42]);";
    private static final String PNG_IN_BASE64 = "iVBORw0KGgo";

    @AutoClose
    private static final Rivumi rivumi = Rivumi.builder().build();

    @AutoClose
    private final ScriptedModel model = ScriptedModel.start();

    interface Analyst {
        Result<String> ask(@MemoryId String conversation, @UserMessage String question);
    }

    interface WithoutMemoryId {
        String ask(String question);
    }

    @Test
    void keepsVariablesForEachMemoryIdAndReturnsAPlot() {
        ChatModel chatModel = openAi();
        model.enqueue(python("x = 41"), python("x + 1"), python(PLOT), Reply.text("It is 42."));

        Analyst analyst = AiServices.builder(Analyst.class)
                .chatModel(chatModel)
                .chatMemoryProvider(id -> MessageWindowChatMemory.withMaxMessages(50))
                .toolProvider(RivumiToolProvider.of(rivumi))
                .build();
        Result<String> answer = analyst.ask("conversation-1", "Set x to 41, add 1, and plot it.");
        List<PythonResult.Image> plots = RivumiToolProvider.images(answer);

        assertThat(answer.content()).isEqualTo("It is 42.");
        assertThat(lastRequest().toolResults().get(1)).isEqualTo("42");
        assertThat(plots)
                .singleElement()
                .satisfies(plot -> assertThat(plot.base64()).startsWith(PNG_IN_BASE64));
        assertThat(lastRequest().body())
                .contains("Returned 1 image", "The Python code.")
                .doesNotContain(PNG_IN_BASE64);

        model.enqueue(python("x"), Reply.text("I have none."), python("x"), Reply.text("Still 41."));
        analyst.ask("conversation-2", "What is x?");
        assertThat(lastRequest().toolResults().get(0)).contains("NameError");
        analyst.ask("conversation-1", "What is x?");
        assertThat(lastRequest().toolResults()).endsWith("41");
    }

    @Test
    void aModelWhoseApiTakesImagesSeesThePlot() {
        model.enqueue(python(PLOT), Reply.text("A line."));
        Analyst analyst = AiServices.builder(Analyst.class)
                .chatModel(AnthropicChatModel.builder()
                        .baseUrl(model.baseUrl().toString())
                        .apiKey("made-up")
                        .modelName("scripted")
                        .build())
                .chatMemoryProvider(id -> MessageWindowChatMemory.withMaxMessages(50))
                .toolProvider(RivumiToolProvider.of(rivumi))
                .build();

        assertThat(RivumiToolProvider.images(analyst.ask("seeing", "Plot it."))).hasSize(1);
        assertThat(lastRequest().body()).containsPattern("\"data\" ?: ?\"" + PNG_IN_BASE64);
    }

    @Test
    void aCallWithoutAMemoryIdIsRefusedUnlessItIsGivenAKey() {
        RivumiToolProvider provider = RivumiToolProvider.of(rivumi);
        model.enqueue(python("6 * 7"), Reply.text("Done."));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> withoutMemoryId(provider).ask("Hello."))
                .withMessageContaining("@MemoryId");
        withoutMemoryId(provider.withKeys(id -> "mine")).ask("Hello.");
        assertThat(lastRequest().toolResults()).containsExactly("42");
    }

    @Test
    void theEngineKeepsVariablesAndHandsOverPlots() {
        SandboxTools tools = SandboxTools.of(rivumi);
        List<PythonResult.Image> plots = new ArrayList<>();

        // snippet engine
        CodeExecutionEngine engine =
                RivumiCodeExecutionEngine.of(tools, "notebook-1").withImages(plots::add);
        engine.execute("x = 41");
        String sum = engine.execute("x + 1");
        // end snippet
        engine.execute(PLOT);

        assertThat(sum).isEqualTo("42");
        assertThat(plots).hasSize(1);
    }

    private WithoutMemoryId withoutMemoryId(RivumiToolProvider provider) {
        return AiServices.builder(WithoutMemoryId.class)
                .chatModel(openAi())
                .toolProvider(provider)
                .build();
    }

    private ChatModel openAi() {
        return OpenAiChatModel.builder()
                .baseUrl(model.baseUrl().toString())
                .apiKey("made-up")
                .modelName("scripted")
                .build();
    }

    private ModelRequest lastRequest() {
        return model.requests().get(model.requestCount() - 1);
    }

    private static Reply python(String code) {
        return Reply.toolCall("run_python", Map.of("code", code));
    }
}
