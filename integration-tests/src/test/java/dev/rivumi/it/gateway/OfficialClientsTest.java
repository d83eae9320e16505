package dev.rivumi.it.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.anthropic.client.AnthropicClient;
import com.anthropic.client.okhttp.AnthropicOkHttpClient;
import com.anthropic.models.messages.MessageCreateParams;
import com.openai.client.OpenAIClient;
import com.openai.client.okhttp.OpenAIOkHttpClient;
import com.openai.models.chat.completions.ChatCompletionCreateParams;
import com.openai.models.responses.ResponseCreateParams;
import dev.rivumi.gateway.Gateway;
import dev.rivumi.gateway.GatewayEvent;
import dev.rivumi.gateway.InMemoryLedger;
import dev.rivumi.gateway.Model;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import dev.rivumi.token.RunClaims;
import dev.rivumi.token.SigningKey;
import dev.rivumi.token.TokenSigner;
import dev.rivumi.token.TokenVerifier;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** openai-java and anthropic-java, with their default retries, through the gateway to the scripted model. */
class OfficialClientsTest {
    private static final String KEY = "sk-only-the-gateway-has-this";
    private static final String ANSWER = "Hello from the script, 世界.";

    private final List<GatewayEvent> events = new CopyOnWriteArrayList<>();
    private ScriptedModel provider;
    private Gateway gateway;
    private InMemoryLedger.Account account;
    private OpenAIClient openAi;
    private AnthropicClient anthropic;

    @BeforeEach
    void start() throws IOException {
        provider = ScriptedModel.start()
                .otherwise(Reply.text(ANSWER).withUsage(12, 5))
                .requireKey(KEY);
        SigningKey key = SigningKey.generate("k");
        InMemoryLedger ledger = new InMemoryLedger();
        account = ledger.activate("run", 1, 2, 500_000);
        gateway = Gateway.builder()
                .model(Model.openAi(KEY, "m").withBaseUrl(provider.baseUrl().toString()))
                .model(Model.anthropic(KEY, "m").withBaseUrl(provider.origin().toString()))
                .tokenVerifier(TokenVerifier.builder("gateway").key(key).build())
                .ledger(ledger)
                .listener(events::add)
                .start();
        RunClaims claims =
                RunClaims.builder().audience("gateway").runId("run").model("m").build();
        String token = TokenSigner.builder(key)
                .build()
                .sign(claims, Duration.ofHours(1))
                .reveal();
        openAi = OpenAIOkHttpClient.builder()
                .baseUrl(gateway.url().toString())
                .apiKey(token)
                .build();
        anthropic = AnthropicOkHttpClient.builder()
                .baseUrl(gateway.url().resolve("/").toString())
                .apiKey(token)
                .build();
    }

    @AfterEach
    void stop() {
        openAi.close();
        anthropic.close();
        gateway.close();
        provider.close();
    }

    @Test
    void chatCompletions() {
        var params = ChatCompletionCreateParams.builder()
                .model("m")
                .addUserMessage("Hi")
                .build();
        worksUntilTheBudgetIsSpent(
                com.openai.errors.BadRequestException.class,
                () -> openAi.chat()
                        .completions()
                        .create(params)
                        .choices()
                        .get(0)
                        .message()
                        .content()
                        .orElseThrow(),
                () -> {
                    try (var chunks = openAi.chat().completions().createStreaming(params)) {
                        return chunks.stream()
                                .flatMap(chunk -> chunk.choices().get(0).delta().content().stream())
                                .collect(Collectors.joining());
                    }
                });
    }

    @Test
    void responses() {
        var params = ResponseCreateParams.builder().model("m").input("Hi").build();
        worksUntilTheBudgetIsSpent(
                com.openai.errors.BadRequestException.class,
                () -> openAi.responses()
                        .create(params)
                        .output()
                        .get(0)
                        .asMessage()
                        .content()
                        .get(0)
                        .asOutputText()
                        .text(),
                () -> {
                    try (var stream = openAi.responses().createStreaming(params)) {
                        return stream.stream()
                                .flatMap(event -> event.outputTextDelta().stream())
                                .map(delta -> delta.delta())
                                .collect(Collectors.joining());
                    }
                });
    }

    @Test
    void messages() {
        var params = MessageCreateParams.builder()
                .model("m")
                .maxTokens(1_024)
                .addUserMessage("Hi")
                .build();
        worksUntilTheBudgetIsSpent(
                com.anthropic.errors.BadRequestException.class,
                () -> anthropic
                        .messages()
                        .create(params)
                        .content()
                        .get(0)
                        .asText()
                        .text(),
                () -> {
                    try (var stream = anthropic.messages().createStreaming(params)) {
                        return stream.stream()
                                .flatMap(event -> event.contentBlockDelta().stream())
                                .map(delta -> delta.delta().asText().text())
                                .collect(Collectors.joining());
                    }
                });
    }

    private void worksUntilTheBudgetIsSpent(Class<?> refusal, Supplier<String> whole, Supplier<String> streamed) {
        assertThat(whole.get()).isEqualTo(ANSWER);
        assertThat(streamed.get()).isEqualTo(ANSWER);
        assertThat(List.of(account.inputTokens(), account.outputTokens())).containsExactly(24L, 10L);

        assertThatThrownBy(whole::get).isInstanceOf(refusal).hasMessageContaining("spent its budget");
        assertThatThrownBy(streamed::get).isInstanceOf(refusal);

        assertThat(events)
                .as("one refusal for each call, so neither was retried")
                .filteredOn(event -> event.kind() == GatewayEvent.Kind.BUDGET_EXHAUSTED)
                .hasSize(2);
        assertThat(provider.requestCount()).isEqualTo(2);
    }
}
