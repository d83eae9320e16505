package dev.rivumi.testkit.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.anthropic.client.AnthropicClient;
import com.anthropic.client.okhttp.AnthropicOkHttpClient;
import com.anthropic.helpers.MessageAccumulator;
import com.anthropic.models.messages.Message;
import com.anthropic.models.messages.MessageCreateParams;
import com.openai.client.OpenAIClient;
import com.openai.client.okhttp.OpenAIOkHttpClient;
import com.openai.helpers.ChatCompletionAccumulator;
import com.openai.helpers.ResponseAccumulator;
import com.openai.models.chat.completions.ChatCompletion;
import com.openai.models.chat.completions.ChatCompletionCreateParams;
import com.openai.models.chat.completions.ChatCompletionMessage;
import com.openai.models.chat.completions.ChatCompletionStreamOptions;
import com.openai.models.responses.Response;
import com.openai.models.responses.ResponseCreateParams;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The vendors' own clients, with their validation of every field turned on, judge the wire formats. */
class OfficialClientsTest {
    private static final String TEXT = "Let me look at 日本語 and 🙂, in more than one delta.\n";
    private static final String ARGUMENTS = "{\"path\":\"src/a long enough name.txt\"}";

    @AutoClose
    private final ScriptedModel model = ScriptedModel.start()
            .requireKey("key")
            .otherwise(Reply.text(TEXT)
                    .andToolCall("read", ARGUMENTS)
                    .andToolCall("list", Map.of())
                    .withUsage(900, 80));

    @AutoClose
    private final OpenAIClient openAi = OpenAIOkHttpClient.builder()
            .baseUrl(model.baseUrl().toString())
            .apiKey("key")
            .responseValidation(true)
            .build();

    @Test
    void chatCompletions() {
        ChatCompletionCreateParams request = ChatCompletionCreateParams.builder()
                .model("m")
                .addUserMessage("go")
                .streamOptions(
                        ChatCompletionStreamOptions.builder().includeUsage(true).build())
                .build();
        ChatCompletionAccumulator streamed = ChatCompletionAccumulator.create();
        try (var stream = openAi.chat().completions().createStreaming(request)) {
            stream.stream().forEach(streamed::accumulate);
        }
        for (ChatCompletion completion :
                List.of(openAi.chat().completions().create(request), streamed.chatCompletion())) {
            ChatCompletionMessage message = completion.choices().get(0).message();
            assertThat(message.content()).contains(TEXT);
            assertThat(message.toolCalls().orElseThrow())
                    .map(call -> call.asFunction().function())
                    .map(function -> function.name() + function.arguments())
                    .containsExactly("read" + ARGUMENTS, "list{}");
            assertThat(completion.usage().orElseThrow().promptTokens()).isEqualTo(900);
            assertThat(completion.usage().orElseThrow().completionTokens()).isEqualTo(80);
        }

        model.enqueue(Reply.error(403, "Not for you."));
        assertThatThrownBy(() -> openAi.chat().completions().create(request))
                .isInstanceOf(com.openai.errors.PermissionDeniedException.class)
                .hasMessageContaining("Not for you.");
    }

    @Test
    void responses() {
        ResponseCreateParams request =
                ResponseCreateParams.builder().model("m").input("go").build();
        ResponseAccumulator streamed = ResponseAccumulator.create();
        StringBuilder deltas = new StringBuilder();
        try (var stream = openAi.responses().createStreaming(request)) {
            stream.stream()
                    .map(streamed::accumulate)
                    .forEach(event -> event.outputTextDelta().ifPresent(delta -> deltas.append(delta.delta())));
        }
        assertThat(deltas).hasToString(TEXT);
        for (Response response : List.of(openAi.responses().create(request), streamed.response())) {
            var message = response.output().get(0).asMessage();
            assertThat(message.content().get(0).asOutputText().text()).isEqualTo(TEXT);
            assertThat(response.output().subList(1, 3))
                    .map(item ->
                            item.asFunctionCall().name() + item.asFunctionCall().arguments())
                    .containsExactly("read" + ARGUMENTS, "list{}");
            assertThat(response.usage().orElseThrow().inputTokens()).isEqualTo(900);
            assertThat(response.usage().orElseThrow().outputTokens()).isEqualTo(80);
        }
    }

    @Test
    void messages() {
        AnthropicClient anthropic = AnthropicOkHttpClient.builder()
                .baseUrl(model.origin().toString())
                .apiKey("key")
                .responseValidation(true)
                .build();
        MessageCreateParams request = MessageCreateParams.builder()
                .model("m")
                .maxTokens(100)
                .addUserMessage("go")
                .build();
        MessageAccumulator streamed = MessageAccumulator.create();
        try (var stream = anthropic.messages().createStreaming(request)) {
            stream.stream().forEach(streamed::accumulate);
        }
        for (Message message : List.of(anthropic.messages().create(request), streamed.message())) {
            assertThat(message.content().get(0).asText().text()).isEqualTo(TEXT);
            assertThat(message.content().subList(1, 3))
                    .map(block -> block.asToolUse().name() + block.asToolUse()._input())
                    .containsExactly("read{path=src/a long enough name.txt}", "list{}");
            assertThat(message.usage().inputTokens()).isEqualTo(900);
            assertThat(message.usage().outputTokens()).isEqualTo(80);
        }

        model.enqueue(Reply.text(TEXT).withFault(Fault.errorEvent()));
        try (var stream = anthropic.messages().createStreaming(request)) {
            assertThatThrownBy(() -> stream.stream().forEach(event -> {})).hasMessageContaining("mid-stream");
        }
        anthropic.close();
    }
}
