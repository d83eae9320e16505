package dev.rivumi.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.rivumi.token.RunClaims;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/** What reaches the provider, and what comes back, when all goes well. */
class ModelProxyTest extends GatewayFixture {
    private static final String MESSAGE_START = json("event: message_start\ndata: {'type':'message_start','message':"
            + "{'usage':{'input_tokens':10,'cache_read_input_tokens':200,'cache_creation_input_tokens':3000,"
            + "'output_tokens':2}}}\n\n");
    private static final String MESSAGE_STOP = json("event: message_stop\ndata: {'type':'message_stop'}\n\n");

    @Test
    void swapsTheTokenForTheKeyAndRecordsUsage() throws IOException {
        Wire.Message reply = call(CHAT, HELLO);

        assertThat(reply.status()).isEqualTo(200);
        assertThat(reply.body()).isEqualTo(CHAT_REPLY);
        assertThat(provider.last().target()).isEqualTo(CHAT);
        assertThat(provider.last().headers()).containsEntry("Authorization", "Bearer " + KEY);
        assertThat(provider.last().json().at("/messages/0/content").asText()).isEqualTo("hi");
        assertThat(List.of((long) account.requests(), account.inputTokens(), account.outputTokens()))
                .containsExactly(1L, 11L, 7L);
        assertThat(eventCodes()).containsExactly("model_called");
    }

    @Test
    void theTokenInBothHeadersReachesTheProviderInNeither() throws IOException {
        for (String path : List.of(CHAT, RESPONSES, MESSAGES)) {
            assertThat(call(path, "{}", "x-api-key: " + token).status()).isEqualTo(200);
            assertThat(provider.last().toString()).doesNotContain(token).contains(KEY);
        }
    }

    @Test
    void forwardsOnlyTheListedHeadersAndQuery() throws IOException {
        call(
                MESSAGES + "?beta=true",
                HELLO,
                "anthropic-version: 2026-10-21",
                "anthropic-beta: a-1,b-2",
                "anthropic-beta: c-3",
                "anthropic-workspace-id: other",
                "Cookie: a=b");
        assertThat(provider.last().target()).isEqualTo(MESSAGES + "?beta=true");
        assertThat(provider.last().headers())
                .containsEntry("anthropic-version", "2026-10-21")
                .containsEntry("anthropic-beta", "a-1,b-2,c-3")
                .containsEntry("x-api-key", KEY)
                .doesNotContainKeys("anthropic-workspace-id", "Cookie", "Authorization");

        call(CHAT + "?beta=true&project=other", HELLO, "OpenAI-Organization: other", "OpenAI-Project: other");
        assertThat(provider.last().toString()).doesNotContain("other", "beta");
    }

    @Test
    void takesTheTokenFromXApiKeyAlone() throws IOException {
        Wire wire = connect().send("POST /v1/messages HTTP/1.1", json(HELLO), "Host: x", "x-api-key: " + token);
        assertThat(wire.read().status()).isEqualTo(200);
    }

    @Test
    void refusesMissingForgedForeignAndRevokedTokens() throws IOException {
        String good = token;
        String otherAudience =
                sign(RunClaims.builder().audience("other").runId(runId()).model("m"));
        for (String bad :
                List.of("", KEY, good + "A", otherAudience, token(runId(), 2, "m"), token("unknown", 1, "m"))) {
            token = bad;
            Wire.Message reply = call(CHAT, HELLO);
            assertThat(reply.status()).isEqualTo(401);
            assertThat(reply.headers()).containsEntry("x-should-retry", "false");
        }
        token = good;
        account.close();
        assertThat(call(CHAT, HELLO).errorCode()).isEqualTo("token_revoked");
        assertThat(provider.requests).isEmpty();
    }

    @Test
    void pinsARunToOneOfSeveralModels() throws IOException {
        start(builder(openAi(), Model.openAi(KEY, "large").withBaseUrl(provider.url())));

        assertThat(call(CHAT, "{'model':'large'}").errorCode()).isEqualTo("model_not_allowed");
        assertThat(call(MESSAGES, HELLO).body()).contains("It speaks the OPENAI API");
        token = token(runId(), 1, "unlisted");
        assertThat(call(CHAT, "{'model':'unlisted'}").errorCode()).isEqualTo("model_not_allowed");
        assertThat(account.requests()).isZero();

        token = token(runId(), 1, "large");
        call(CHAT, "{}");
        assertThat(provider.last().json().path("model").asText()).isEqualTo("large");
    }

    @Test
    void servesOnlyTheThreeEndpoints() throws IOException {
        for (String path :
                List.of("/v1/responses/compact", "/v1/messages/batches", "/v1/files", "/v1/x/../responses")) {
            assertThat(call(path, HELLO).status()).as(path).isEqualTo(404);
        }
        events.clear();
        assertThat(call("/v1/messages/count_tokens", HELLO).status()).isEqualTo(404);
        assertThat(events).isEmpty();
        Wire upgrade = connect()
                .sendHead(
                        "GET /v1/responses HTTP/1.1",
                        "Host: x",
                        "Authorization: Bearer " + token,
                        "Connection: Upgrade",
                        "Upgrade: websocket");
        assertThat(upgrade.read().status()).isEqualTo(426);
        assertThat(provider.requests).isEmpty();
    }

    @Test
    void asksTheKeySupplierForEveryCall() throws IOException {
        AtomicReference<String> key = new AtomicReference<>("first\n");
        start(builder(Model.openAi(key::get, "m").withBaseUrl(provider.url())));

        call(CHAT, HELLO);
        key.set("second");
        call(CHAT, HELLO);
        key.set(null);

        assertThat(call(CHAT, HELLO).errorCode()).isEqualTo("key_unavailable");
        assertThat(account.providerFailure().orElseThrow()).contains("API key for model m is missing");
        assertThat(provider.requests)
                .extracting(request -> request.headers().get("Authorization"))
                .containsExactly("Bearer first", "Bearer second");
    }

    @Test
    void aChatStreamWithoutStreamOptionsIsStillCounted() throws IOException {
        provider.answer = (request, wire) -> wire.stream(
                DELTA + (request.json().at("/stream_options/include_usage").asBoolean() ? USAGE : "") + DONE);

        assertThat(call(CHAT, STREAMED).body()).isEqualTo(DELTA + DONE);
        assertThat(account.outputTokens()).isEqualTo(7);
        assertThat(call(CHAT, "{'stream':true,'stream_options':{'include_usage':true}}")
                        .body())
                .isEqualTo(DELTA + USAGE + DONE);
        assertThat(account.outputTokens()).isEqualTo(14);
    }

    @Test
    void aChatStreamMayEndAfterItsUsageWithoutDone() throws IOException {
        provider.answer = (request, wire) -> wire.stream(DELTA + USAGE);
        assertThat(call(CHAT, STREAMED).body()).isEqualTo(DELTA);
        assertThat(account.outputTokens()).isEqualTo(7);
    }

    @Test
    void copesWithAMislabelledStreamAnUnfinishedLastEventAndAByteOrderMark() throws IOException {
        provider.answer =
                (request, wire) -> wire.reply(200, DELTA + USAGE + DONE.strip(), "Content-Type: application/json");
        assertThat(call(CHAT, STREAMED).body()).isEqualTo(DELTA + DONE);

        provider.answer = (request, wire) -> wire.reply(200, "\uFEFF " + CHAT_REPLY);
        assertThat(call(CHAT, HELLO).body()).isEqualTo(" " + CHAT_REPLY);
        assertThat(call(CHAT, STREAMED).body()).isEqualTo(" " + CHAT_REPLY);
        assertThat(account.outputTokens()).isEqualTo(21);
    }

    @Test
    void anthropicCountsAreRunningTotalsAndCachedInputIsAdded() throws IOException {
        String stream = MESSAGE_START + json("""
                event: ping
                data: {'type':'ping'}

                event: message_delta
                data: {'type':'message_delta','usage':{'input_tokens':null,'output_tokens':30}}

                """) + MESSAGE_STOP;
        provider.answer = (request, wire) -> wire.stream(stream);

        assertThat(call(MESSAGES, STREAMED).body()).isEqualTo(stream);
        assertThat(account.outputTokens()).isEqualTo(30);
        assertThat(account.inputTokens()).isEqualTo(3210);
    }

    @Test
    void anthropicsFirstOutputCountIsNotTakenForTheLast() throws IOException {
        provider.answer = (request, wire) -> wire.stream(MESSAGE_START + MESSAGE_STOP);
        call(MESSAGES, "{'stream':true,'max_tokens':900}");
        assertThat(account.outputTokens()).isEqualTo(900);
    }

    @Test
    void anthropicsIterationsAreCounted() throws IOException {
        provider.answer = (request, wire) -> wire.reply(200, json("""
                {'usage':{'input_tokens':5,'output_tokens':6,
                 'iterations':[{'input_tokens':900,'output_tokens':80},{'input_tokens':5,'output_tokens':6}]}}"""));
        call(MESSAGES, HELLO);
        assertThat(List.of(account.inputTokens(), account.outputTokens())).containsExactly(905L, 86L);
    }

    @Test
    void aResponsesStreamEndsAtItsFinalEventWithoutWaitingForMore() throws IOException {
        String stream = json("""
                event: response.created
                data: {'type':'response.created','response':{'error':null,'usage':null}}

                event: response.completed
                data: {'type':'response.completed','response':{'error':null,'usage':{'input_tokens':4,'output_tokens':9}}}

                """);
        provider.answer = (request, wire) -> wire.beginStream().chunk(stream);

        assertThat(call(RESPONSES, STREAMED).body()).isEqualTo(stream);
        assertThat(List.of(account.inputTokens(), account.outputTokens())).containsExactly(4L, 9L);
        assertThat(account.providerFailure()).isEmpty();
    }

    @Test
    void aCjkReplyByteByByteWithCrlfOrGzippedIsTheSame() throws IOException {
        String delta = DELTA.replace("Hi", "日本語😀");
        provider.answer = (request, wire) -> {
            wire.beginStream();
            for (byte b : (delta + USAGE + DONE).replace("\n", "\r\n").getBytes(UTF_8)) {
                wire.chunk(new byte[] {b});
            }
            wire.chunk("");
        };
        assertThat(call(CHAT, STREAMED).body()).isEqualTo(delta + DONE);

        provider.answer = (request, wire) -> wire.send(
                "HTTP/1.1 200 OK",
                gzip(delta + USAGE + DONE),
                "Content-Type: text/event-stream",
                "Content-Encoding: gzip");
        assertThat(call(CHAT, STREAMED, "Accept-Encoding: br, gzip").body()).isEqualTo(delta + DONE);
        assertThat(List.of(account.inputTokens(), account.outputTokens())).containsExactly(22L, 14L);
    }

    @Test
    void theCapOnAReplyCountsDecodedBytes() throws IOException {
        start(builder().limits(GatewayLimits.defaults().withMaxReplyBytes(100_000)));
        provider.answer = (request, wire) -> wire.send(
                "HTTP/1.1 200 OK",
                gzip(request.json().has("stream") ? DELTA.repeat(5_000) + DONE : " ".repeat(200_000) + CHAT_REPLY),
                "Content-Encoding: gzip");

        assertThat(call(CHAT, HELLO).status()).isEqualTo(502);
        assertThatIOException().isThrownBy(() -> call(CHAT, STREAMED));
    }

    static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
