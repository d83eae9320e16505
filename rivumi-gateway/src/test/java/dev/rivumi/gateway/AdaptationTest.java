package dev.rivumi.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests reach each server in the form that it takes, whichever agent sent them. */
class AdaptationTest extends GatewayFixture {
    @Test
    void aServerThatRefusesTheOlderCapIsAskedWithItOnlyOnce() throws IOException {
        refuse(sent -> sent.json().has("max_tokens"), "Unsupported parameter: max_tokens. Use max_completion_tokens.");

        assertThat(call(CHAT, "{'max_tokens':50}").status()).isEqualTo(200);
        assertThat(account.requests()).isOne();
        beginRun(1, Long.MAX_VALUE);
        assertThat(call(CHAT, "{'max_tokens':60}").status()).isEqualTo(200);

        assertThat(provider.requests).hasSize(3);
        assertThat(provider.last().body()).isEqualTo(json("{'model':'m','max_completion_tokens':60}"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "max_tokens is too large: 16384. This model supports at most 8192 completion tokens.",
                "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]",
                "max_tokens=16384 cannot be greater than max_model_len=max_total_tokens=8192.",
                "The maximum context length is 8192 tokens. However, you requested 16390 tokens (16384 in the completion)."
            })
    void aCapThatIsTooLargeIsLoweredForGood(String complaint) throws IOException {
        refuse(sent -> sent.json().path("max_tokens").asInt() > 8_192, complaint);

        call(CHAT, HELLO);
        assertThat(call(CHAT, HELLO).status()).isEqualTo(200);

        assertThat(provider.requests).hasSize(3);
        assertThat(provider.last().json().path("max_tokens").asInt()).isBetween(8_000, 8_192);
    }

    @Test
    void aWindowTooSmallForAnyReplyIsNotTried() throws IOException {
        refuse(sent -> true, "max_tokens cannot be greater than max_model_len=063");

        assertThat(call(CHAT, HELLO).status()).isEqualTo(400);
        assertThat(provider.requests).hasSize(1);
    }

    @Test
    void anEchoOfTheAgentsOwnWordsTeachesNothing() throws IOException {
        refuse(sent -> sent.json().has("user"), "Unknown user: max_tokens is unsupported");

        assertThat(call(CHAT, "{'user':'max_tokens is unsupported'}").status()).isEqualTo(400);
        assertThat(provider.requests)
                .hasSizeLessThanOrEqualTo(4)
                .allMatch(sent -> sent.body().contains("_tokens\":16384"));

        call(CHAT, HELLO);
        assertThat(provider.last().json().has("max_tokens")).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "api.openai.com/v1, RESPONSES, max_completion_tokens, authorization",
        "example.openai.azure.com/openai/v1, RESPONSES, max_completion_tokens, api-key",
        "example.azure-api.net/openai/v1, RESPONSES, max_completion_tokens, api-key",
        "example.openai.azure.com/openai/deployments/m, CHAT_COMPLETIONS, max_completion_tokens, api-key",
        "api.openai.com.example.com/v1, CHAT_COMPLETIONS, max_tokens, authorization"
    })
    void aKnownHostNeedsNoTrial(String url, Model.Protocol protocol, String cap, String keyHeader) throws IOException {
        Model model = Model.openAi(KEY, "m")
                .withPlainHttpBaseUrl("http://" + url.replaceFirst("/", ":" + provider.port() + "/"));
        start(builder(model)
                .httpClient(HTTP.newBuilder()
                        .proxy(Proxy.NO_PROXY)
                        .dns(host -> List.of(InetAddress.getLoopbackAddress()))
                        .build()));

        call(CHAT, "{'max_completion_tokens':50}");

        assertThat(model.protocol()).isEqualTo(protocol);
        assertThat(provider.last().body()).isEqualTo(json("{'model':'m','" + cap + "':50}"));
        assertThat(provider.last().headers().get(keyHeader)).endsWith(KEY);
    }

    @ParameterizedTest
    @ValueSource(strings = {CHAT, RESPONSES})
    void openAisNewerFieldsPassUnlessTheyUseStoredState(String path) throws IOException {
        String fields = "{'moderation':{'model':'omni'},'prompt_cache_options':{'mode':'explicit','ttl':'30m'}}";

        assertThat(call(path, fields).status()).isEqualTo(200);
        assertThat(call(path, fields.replace("30m", "12h")).errorCode()).isEqualTo("side_door_closed");
        assertThat(call(path, fields.replace("ttl", "comparison_response_id")).errorCode())
                .isEqualTo("side_door_closed");
    }

    @Test
    void callsThatAreTurnedAwayHaveABoundOfTheirOwn() throws IOException {
        beginRun(2, Long.MAX_VALUE);
        provider.answer = (request, wire) -> wire.reply(529, "{}");
        Wire wire = connect();

        for (int i = 0; i < Ledger.MAX_TURNED_AWAY + 2; i++) {
            assertThat(post(wire, CHAT, HELLO).read().status()).isEqualTo(529);
        }

        assertThat(post(wire, CHAT, HELLO).read().errorCode()).isEqualTo("budget_exhausted");
    }

    @ParameterizedTest
    @CsvSource({"500, 600000", "600000, 2000"})
    void theShorterOfTheAgentsAndTheOperatorsPatienceCutsASilentCall(int agents, int operators) throws IOException {
        start(builder().limits(GatewayLimits.defaults().withIdleTimeout(Duration.ofMillis(operators))));
        provider.answer = (request, wire) -> {};

        assertThat(call(CHAT, HELLO, "x-rivumi-idle-timeout-ms: " + agents).status())
                .isEqualTo(504);

        assertThat(account.providerFailure().orElseThrow()).contains("127.0.0.1 was silent");
    }

    private void refuse(Predicate<Wire.Message> when, String complaint) {
        provider.answer = (request, wire) -> {
            if (when.test(request)) {
                wire.reply(400, json("{'error':{'message':'" + complaint + "'}}"));
            } else {
                wire.reply(200, CHAT_REPLY);
            }
        };
    }
}
