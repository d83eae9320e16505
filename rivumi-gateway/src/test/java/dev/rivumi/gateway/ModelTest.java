package dev.rivumi.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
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
        assertThat(Model.openAi("k", "m").withBaseUrl(given).values().endpoint("chat/completions"))
                .hasToString(endpoint);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/", "/v1", "/v1/", "/v1/messages"})
    void readsAnthropicBaseUrlsWithOrWithoutTheVersion(String ending) {
        for (String base : new String[] {"http://127.0.0.1:1", "https://example.com/anthropic"}) {
            assertThat(Model.anthropic("k", "m")
                            .withBaseUrl(base + ending)
                            .values()
                            .endpoint("messages"))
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
        assertThat(Model.openAi("\uFEFFkey\r\n", "m").values().key().get()).isEqualTo("key");
    }

    @ParameterizedTest
    @CsvSource({
        "m, sk-made-up",
        "m, sk-ant-api03-Zq8xW3vKp0LmN7bT5yHc2Ud9Jf4R",
        "llama3, gsk_Zq8xW3vKp0LmN7bT5yHc2Ud9Jf4R",
        "prod, 3f9a1c0b7d2e4f6a8b5c9d0e1f2a3b4c",
        "m, AIzaSyZq8xW3vKp0LmN7bT5yHc2Ud9Jf4R",
        "m, ABSKZq8xW3vKp0LmN7bT5yHc2U/d9Jf4R=",
        "Meta-Llama-3.1-8B, 3f9a1c0b-7d2e-4f6a-8b5c-9d0e1f2a3b4c",
        "gpt-4o-mini, hunter2",
        "claude-sonnet-4-5, hunter2"
    })
    void aKeyInTheNamesPlaceIsRefusedAndNotRepeated(String name, String key) {
        List<ThrowingCallable> swaps = List.of(
                () -> Model.openAi(name, key),
                () -> Model.anthropic(name, key),
                () -> Model.fromEnvironment(Map.of("OPENAI_MODEL", key, "OPENAI_API_KEY", name)));
        for (ThrowingCallable swap : swaps) {
            assertThatIllegalArgumentException()
                    .isThrownBy(swap)
                    .withMessageContaining("swapped")
                    .withMessageNotContaining(key);
        }
        assertThat(Model.openAi(key, name).name()).isEqualTo(name);
    }

    @Test
    void aKeyIsNoNameBesideASupplierEither() {
        assertThatIllegalArgumentException().isThrownBy(() -> Model.openAi(() -> "m", GatewayFixture.KEY));
        assertThatIllegalArgumentException().isThrownBy(() -> Model.anthropic(() -> "m", GatewayFixture.KEY));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ft:gpt-4o-mini-2024-07-18:acme::9aBcD3eF",
                "gpt-4o-mini-2024-07-18.ft-3f9a1c0b7d2e4f6a8b5c9d0e1f2a3b4c",
                "arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/a1b2c3d4e5f6",
                "/models/snapshots/3f9a1c0b7d2e4f6a8b5c9d0e1f2a3b4c5d6e7f80",
                "Qwen3-Coder-480B-A35B-Instruct-UD-Q4_K_XL.gguf",
                "3f9a1c0b-7d2e-4f6a-8b5c-9d0e1f2a3b4c",
                "CompanyProductionDeployment2",
                "skywork-o1",
                "sk-lab/model-7b",
                "hf_mistral",
                "ep-20240604-a1b2c"
            })
    void realNamesAreTakenWithAnyKeyOrStandIn(String name) {
        for (String key :
                List.of("ollama", "EMPTY", "lm-studio", "llama.cpp", "sk-no-key-required", GatewayFixture.KEY)) {
            assertThat(Model.openAi(key, name).name()).isEqualTo(name);
        }
    }

    @Test
    void aUrlGivenAsAHostRuleIsNotRepeatedWithItsSecrets() {
        for (String url :
                List.of("http://me:hunter2@example.com", "https://example.com/hunter2", "example.com?k=hunter2")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Egress.none().withHost(url))
                    .withMessageContaining("example.com")
                    .withMessageNotContaining("hunter2");
        }
    }

    @Test
    void noSecretIsInToString() {
        Model model = Model.openAi("hunter2", "m").withBaseUrl("https://example.com/v1?key=hunter2");
        Egress egress = Egress.none()
                .withRoute(Route.npm("r", "https://example.com/hunter2").withBearerToken(() -> "hunter2"));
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
