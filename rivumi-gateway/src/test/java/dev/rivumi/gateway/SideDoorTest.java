package dev.rivumi.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rivumi.gateway.dialect.ApiDialect;
import dev.rivumi.gateway.dialect.CheckedRequest;
import dev.rivumi.gateway.dialect.ProviderQuirks;
import dev.rivumi.gateway.dialect.RequestRules;
import dev.rivumi.gateway.http.Refusal;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import okio.Buffer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class SideDoorTest {
    @ParameterizedTest
    @CsvFileSource(resources = "/side-doors.txt", delimiter = '|', maxCharsPerColumn = 10_000)
    void isRefusedByNameUntilThatDoorIsOpened(String endpoint, SideDoor door, String body) throws Refusal {
        assertThatExceptionOfType(Refusal.class)
                .isThrownBy(() -> check(endpoint, body, EnumSet.complementOf(EnumSet.of(door))))
                .withMessageContaining("Model.allowing(SideDoor." + door + ")");
        assertThat(check(endpoint, body, EnumSet.allOf(SideDoor.class))).isNotEmpty();
    }

    @ParameterizedTest
    @CsvFileSource(resources = "/ordinary-requests.txt", delimiter = '|', maxCharsPerColumn = 10_000)
    void whatAgentsReallySendPassesUnchanged(String endpoint, String body) throws IOException {
        ObjectMapper mapper = new ObjectMapper();
        assertThat(mapper.readTree(check(endpoint, body, Set.of())).properties())
                .containsAll(mapper.readTree(GatewayFixture.json(body)).properties());
    }

    @ParameterizedTest
    @CsvFileSource(resources = "/malformed-requests.txt", delimiter = '|')
    void aMalformedBodyIsRefused(String endpoint, String body) {
        assertThatExceptionOfType(Refusal.class)
                .isThrownBy(() -> check(endpoint, body, Set.of()))
                .satisfies(refusal -> assertThat(refusal.code()).isEqualTo("invalid_request"));
    }

    @Test
    void bodiesThatWouldSwellInMemoryAreRefused() {
        for (String value : List.of(
                "[".repeat(100_000),
                "[" + "{},".repeat(300_000) + "{}]",
                "9".repeat(100_000),
                "{'" + "k".repeat(4097) + "':0}")) {
            assertThatExceptionOfType(Refusal.class)
                    .isThrownBy(() -> check("responses", "{'metadata':" + value + "}", Set.of()))
                    .withMessageContaining("nests too deeply, or has too many values");
        }
    }

    @Test
    void responsesAreNotStoredUnlessAllowed() throws Refusal {
        assertThat(check("responses", "{}", Set.of())).contains("\"store\":false");
        assertThat(check("responses", "{'store':null}", Set.of())).contains("\"store\":false");
        assertThat(check("responses", "{}", Set.of(SideDoor.STORED_STATE))).doesNotContain("store");
    }

    @Test
    void anAllowedDuplicateIsCheckedAndForwardedAsItsLastValue() throws Refusal {
        assertThat(check("chat/completions", "{'n':9,'n':1}", Set.of(SideDoor.DUPLICATE_KEYS)))
                .contains("\"n\":1")
                .doesNotContain("9");
    }

    static String check(String endpoint, String body, Set<SideDoor> open) throws Refusal {
        Buffer bytes = new Buffer().writeString(GatewayFixture.json(body), UTF_8);
        CheckedRequest request = new CheckedRequest(
                ApiDialect.at("/v1/" + endpoint).orElseThrow(),
                bytes,
                new RequestRules("m", OptionalInt.empty(), open, Set.of()));
        return request.finish(
                        request.outputCap(),
                        ProviderQuirks.assumed(
                                request.dialect(),
                                Model.openAi("key", "m").values().provider()))
                .readUtf8();
    }

    @Nested
    class OverHttp extends GatewayFixture {
        private static final String SEARCH = "{'tools':[{'type':'web_search'}]}";

        @Test
        void aRefusalCostsNothingAndIsAnEventThatSaysHowToAllowIt() throws IOException {
            assertThat(call(RESPONSES, SEARCH).status()).isEqualTo(400);

            assertThat(account.requests()).isZero();
            assertThat(events).singleElement().satisfies(event -> {
                assertThat(event.kind()).isEqualTo(GatewayEvent.Kind.MODEL_REFUSED);
                assertThat(event.message())
                        .isEqualTo("The request has the provider-side tool 'web_search' at '/tools/0'. "
                                + "The operator can allow it with Model.allowing(SideDoor.HOSTED_TOOLS).");
            });

            start(builder(openAi().allowing(SideDoor.HOSTED_TOOLS)));
            assertThat(call(RESPONSES, SEARCH).status()).isEqualTo(200);
        }

        @Test
        void anUnknownFieldNeedsItsNameListedAndCannotForgeALogLine() throws IOException {
            start(builder(openAi().allowingFields("top_k")));

            assertThat(call(CHAT, "{'top_k':3}").status()).isEqualTo(200);
            assertThat(provider.last().json().path("top_k").asInt()).isEqualTo(3);
            assertThat(call(CHAT, "{'Model':'other'}").errorCode()).isEqualTo("unknown_field");
            call(CHAT, "{'a\\n\\u001b[2J\\u202e" + "x".repeat(2_000) + "':1}");
            assertThat(events.get(2).message()).matches("[ -~]{1,300}Model.allowingFields.");
        }
    }
}
