package dev.rivumi.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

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
