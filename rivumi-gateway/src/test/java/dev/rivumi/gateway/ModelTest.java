package dev.rivumi.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModelTest {
    @ParameterizedTest
    @CsvSource({
        "https://example.com/v1, https://example.com/v1/chat/completions",
        "' https://example.com/v1// ', https://example.com/v1/chat/completions",
        "'\"https://example.com/v1\"', https://example.com/v1/chat/completions",
        "http://localhost:11434, http://localhost:11434/v1/chat/completions",
        "http://[::1]:8000/, http://[::1]:8000/v1/chat/completions",
        "https://example.com/v1beta/openai/, https://example.com/v1beta/openai/chat/completions",
        "https://example.com/v1/responses, https://example.com/v1/chat/completions",
        "https://example.com/chat/completions, https://example.com/chat/completions",
        "https://example.com/d/x/chat/completions?api-version=1, https://example.com/d/x/chat/completions?api-version=1"
    })
    void readsOpenAiBaseUrlsAsPeopleWriteThem(String given, String endpoint) {
        assertThat(Model.openAi("k", "m").withBaseUrl(given).endpoint("chat/completions"))
                .hasToString(endpoint);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/", "/v1", "/v1/", "/v1/messages"})
    void readsAnthropicBaseUrlsWithOrWithoutTheVersion(String ending) {
        for (String base : new String[] {"http://127.0.0.1:1", "https://example.com/anthropic"}) {
            assertThat(Model.anthropic("k", "m").withBaseUrl(base + ending).endpoint("messages"))
                    .hasToString(base + "/v1/messages");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "example.com/v1",
                "ftp://example.com",
                "http://example.com/v1",
                "http://10.0.0.1/v1",
                "http://127.0.0.1.example.com",
                "http://localhost@example.com",
                "https://me:hunter2@example.com"
            })
    void refusesABaseUrlThatIsMalformedOrWouldExposeTheCredential(String url) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Model.openAi("k", "m").withBaseUrl(url))
                .withMessageContaining("OPENAI_BASE_URL")
                .withMessageNotContaining("hunter2");
        assertThatIllegalArgumentException().isThrownBy(() -> Route.npm("r", url));
    }

    @Test
    void plainHttpOffLoopbackNeedsTheOperatorsWordForThatHost() {
        assertThat(fromEnvironment("BASE_URL", "http://vllm:8000", "PLAIN_HTTP_HOST", "vllm")
                        .baseUrl())
                .hasToString("http://vllm:8000/v1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> fromEnvironment("BASE_URL", "http://example.com", "PLAIN_HTTP_HOST", "vllm"))
                .withMessageContaining("OPENAI_PLAIN_HTTP_HOST");
        Model allowed = Model.openAi("k", "m").withPlainHttpBaseUrl("http://vllm");
        assertThatIllegalArgumentException().isThrownBy(() -> allowed.withBaseUrl("http://example.com"));
    }

    @Test
    void theOperatorCanChooseTheProtocolAndGivePrices() {
        Model model = fromEnvironment("PROTOCOL", "chat_completions", "PRICES", "input=3, output=15,cachedInput=0.30");

        assertThat(fromEnvironment().protocol()).isEqualTo(Model.Protocol.RESPONSES);
        assertThat(model.protocol()).isEqualTo(Model.Protocol.CHAT_COMPLETIONS);
        assertThat(model.prices().orElseThrow()).hasToString("input=3,output=15,cachedInput=0.3,cacheWrite=3");
    }

    @ParameterizedTest
    @CsvSource({
        "PROTOCOL, messages",
        "PROTOCOL, grpc",
        "PRICES, input=3",
        "PRICES, 'input=-1,output=1'",
        "PRICES, 'input=1,5,output=2'"
    })
    void aSettingThatCannotBeUsedIsNamed(String name, String value) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> fromEnvironment(name, value))
                .withMessageContaining("OPENAI_" + name);
    }

    private static Model fromEnvironment(String... namesAndValues) {
        Map<String, String> variables = new HashMap<>(Map.of("OPENAI_MODEL", "m", "OPENAI_API_KEY", "k"));
        for (int i = 0; i < namesAndValues.length; i += 2) {
            variables.put("OPENAI_" + namesAndValues[i], namesAndValues[i + 1]);
        }
        return Model.fromEnvironment(variables).get(0);
    }

    @Test
    void aMissingOrBrokenKeyGivesTheCauseAndTheRemedy() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Model.anthropic((String) null, "m"))
                .withMessageContaining("no API key. Set ANTHROPIC_API_KEY");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Model.openAi("hunter2\nmore", "m"))
                .withMessageContaining("line break")
                .withMessageNotContaining("hunter2");
        assertThat(Model.openAi("\uFEFFkey\r\n", "m").currentKey()).isEqualTo("key");
    }

    @Test
    void noSecretIsInToString() {
        Model model = Model.openAi("hunter2", "m").withBaseUrl("https://example.com/v1?key=hunter2");
        Egress egress =
                Egress.none().withRoute(Route.npm("r", "https://example.com").withBearerToken(() -> "hunter2"));
        assertThat(model + " " + egress).contains("example.com").doesNotContain("hunter2");
    }

    @Test
    void listsTheModelsThatTheEnvironmentNames() {
        assertThat(Model.fromEnvironment(Map.of(
                        "OPENAI_API_KEY", "k",
                        "ANTHROPIC_API_KEY", "k",
                        "ANTHROPIC_MODEL", "c",
                        "ANTHROPIC_BASE_URL", "http://localhost:1")))
                .hasToString("[Model[c, ANTHROPIC, http://localhost:1/v1]]");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Model.fromEnvironment(Map.of("OPENAI_MODEL", "m")))
                .withMessageContaining("OPENAI_API_KEY");
    }
}
