package dev.rivumi.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import okhttp3.Call;
import okhttp3.EventListener;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the agent, and the host's own HTTP client, can learn of a key. */
class KeySecrecyTest extends EgressFixture {
    private String sent = STREAMED;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Incorrect: abcd***wxyz.",
                "(abcd...wxyz)",
                "abcd…wxyz",
                "No credit on ****wxyz",
                "abcd ... wxyz",
                "**** wxyz",
                "abcdxxxxwxyz",
                "The key ending in wxyz is spent",
                "Limit for api_key=abcd",
                "Token 'abcd' is spent",
                "Got abcdZq8xW3 only",
                "No credit on wxyz",
                "Account abcd, region 1",
                "Got T5yHc2wxyz only",
                "Spent\",\"key_hint\":\"wxyz",
                "Spent\",\"abcd***wxyz\":\"1"
            })
    void howeverAProviderQuotesTheEndsOfAKeyTheyAreHidden(String quote) throws IOException {
        start(builder(Model.openAi("abcdZq8xW3vKp0LmN7bT5yHc2wxyz", "m").withBaseUrl(provider.url())));

        assertThat(repliesThatEcho(quote) + events + account.providerFailure()).doesNotContain("abcd", "wxyz");
    }

    @Test
    void anEchoedGuessComesBackTheSameWhateverTheKeyIs() throws IOException {
        List<String> guesses = new ArrayList<>();
        for (int length = 1; length < KEY.length(); length++) {
            guesses.add(KEY.substring(0, length));
            guesses.add(KEY.substring(length));
            guesses.add("sk-***" + KEY.substring(length));
        }
        List<String> echoes = List.of(String.join(" ", guesses), "Jf4R", "sk-l", "abcd", "wxyz", KEY.substring(8, 30));
        List<List<String>> seen = new ArrayList<>();
        for (String key : List.of(KEY, "abcd0123456789Zwxyz")) {
            beginRun(1_000, Long.MAX_VALUE);
            start(builder(Model.openAi(key, "m").withBaseUrl(provider.url())));
            List<String> replies = new ArrayList<>();
            for (String echo : echoes) {
                sent = "{'stream':true,'user':'" + echo.toUpperCase(Locale.ROOT) + "'}";
                replies.add(repliesThatEcho(echo));
                replies.add(replyTo((request, wire) -> wire.stream(DELTA.replace("Hi", echo) + DONE)));
                replies.add(replyTo((request, wire) -> wire.reply(200, json("{'text':'" + echo + "'}"))));
                replies.add(replyTo((request, wire) -> wire.reply(200, "{}", "x-request-id: " + echo)));
            }
            seen.add(replies);
        }
        assertThat(seen.get(0)).isEqualTo(seen.get(1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "This model's maximum context length is 128000 tokens. However, you requested 130512 tokens.",
                "prompt is too long: 210000 tokens > 200000 maximum",
                "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
                "litellm.ContextWindowExceededError: BadRequestError from OpenAIException",
                "Rate limit reached for gpt-4o-mini on tokens per min (TPM). Please try again in 1m7.66s.",
                "model: claude-sonnet-4-5-20250929 does not take messages.0.content[1].max_output_tokens, use /v1/responses"
            })
    void whatAgentsActOnInAnErrorIsKept(String message) throws IOException {
        String error = "{\"error\":{\"code\":\"invalid_api_key\",\"message\":\"" + message
                + "\"},\"request_id\":\"req_01Ab9x\"}";
        provider.answer = (request, wire) -> wire.reply(404, error, "request-id: req_01Ab9x");

        Wire.Message reply = call(CHAT, HELLO);

        assertThat(reply.body()).isEqualTo(error);
        assertThat(reply.headers()).containsEntry("request-id", "req_01Ab9x");
    }

    @Test
    void theHostsInterceptorsAndListenerSeeNoSecretAndTheServersGetThem() throws IOException {
        List<String> log = new CopyOnWriteArrayList<>();
        Interceptor logging = chain -> {
            Response response = chain.proceed(chain.request());
            for (Request request : List.of(chain.request(), chain.call().request(), response.request())) {
                log.add(request.url() + " " + request.headers().toMultimap());
            }
            log.add(response.headers() + response.peekBody(1_000).string());
            return response;
        };
        hostClient.addInterceptor(logging).addNetworkInterceptor(logging).eventListener(new EventListener() {
            @Override
            public void requestHeadersEnd(Call call, Request request) {
                log.add(request.headers().toMultimap().toString());
            }
        });
        start(builder(openAi().withBaseUrl(provider.url() + "/v1?api-version=1&key=query-secret"), anthropic())
                .httpClient(hostClient.build()));
        open(Egress.none()
                .withRoute(Route.generic("r", server.url()).withBearerToken(() -> "route-secret"))
                .withRoute(Route.generic("basic", server.url()).withPassword("ci", () -> "route-secret")));
        provider.answer = (request, wire) ->
                wire.send("HTTP/1.1 401 No", ModelProxyTest.gzip("Not " + KEY), "Content-Encoding: gzip");

        call(CHAT, HELLO);
        assertThat(provider.last().target()).endsWith("?api-version=1&key=query-secret");
        assertThat(provider.last().headers()).containsEntry("Authorization", "Bearer " + KEY);
        call(MESSAGES, HELLO);
        assertThat(provider.last().headers()).containsEntry("x-api-key", KEY);
        get("/routes/r/a");
        assertThat(server.last().headers()).containsEntry("Authorization", "Bearer route-secret");

        server.answer = (request, wire) -> wire.reply(401, "Not route-secret", "X-Got: route-secret");
        get("/routes/basic/a");

        assertThat(log.toString()).contains("Bearer", "Not ***").doesNotContain(KEY, "query-secret", "route-secret");
    }

    @Test
    void anInterceptorCanStillMoveTheKeyOrSendAnother() throws IOException {
        start(builder()
                .httpClient(hostClient
                        .addInterceptor(chain -> chain.proceed(chain.request()
                                .newBuilder()
                                .header("X-Upstream", chain.request().header("Authorization"))
                                .header("Authorization", "Bearer own")
                                .build()))
                        .build()));

        call(CHAT, HELLO);

        assertThat(provider.last().headers())
                .containsEntry("Authorization", "Bearer own")
                .containsEntry("X-Upstream", "Bearer " + KEY);
    }

    @Test
    void aHeaderThatAnInterceptorGetsWrongIsNotQuoted() throws IOException {
        start(builder()
                .httpClient(hostClient
                        .addInterceptor(chain -> chain.proceed(chain.request()
                                .newBuilder()
                                .header("X-Own", "hunter\n")
                                .build()))
                        .build()));

        assertThat(call(CHAT, HELLO).body())
                .contains("IllegalArgumentException")
                .doesNotContain("hunter");
    }

    @Test
    void aFragmentIsAlsoHiddenInAHeaderAndAsANumber() throws IOException {
        start(builder(Model.openAi("Zq8xW3vKp0LmN7bT5yHc4711", "m").withBaseUrl(provider.url())));
        provider.answer = (request, wire) ->
                wire.reply(402, json("{'error':{'code':402,'account':4711}}"), "request-id: r-Zq8xW3");

        Wire.Message reply = call(CHAT, HELLO);

        assertThat(reply.body()).isEqualTo(json("{'error':{'code':402,'account':'***'}}"));
        assertThat(reply.headers()).doesNotContainKey("request-id");
    }

    @Test
    void anAgentCannotUnmaskARandomFragmentBySendingIt() throws IOException {
        sent = "{'stream':true,'user':'Jf4R Zq8x'}";
        provider.answer = (request, wire) -> wire.reply(400, "No credit on Jf4R or Zq8x");

        assertThat(call(CHAT, sent).body()).contains("No credit on *** or ***");
    }

    @Test
    void whatASupplierThrowsIsNotQuotedEvenIfItIsChecked() throws IOException {
        Supplier<String> failing =
                () -> KeySecrecyTest.<RuntimeException>raise(new IOException("Cannot parse hunter2"));
        open(Egress.none().withRoute(Route.generic("r", server.url()).withBearerToken(failing)));

        assertThat(get("/routes/r/a").body()).contains("IOException").doesNotContain("hunter2");
    }

    @SuppressWarnings("unchecked") // As Kotlin code throws.
    private static <E extends Exception> String raise(Exception failure) throws E {
        throw (E) failure;
    }

    private String repliesThatEcho(String text) throws IOException {
        String error = "{\"error\":{\"message\":\"" + text + "\"}}";
        return replyTo((request, wire) -> wire.reply(400, error))
                + replyTo((request, wire) -> wire.reply(429, error, "retry-after: abcd***wxyz"))
                + replyTo((request, wire) -> wire.reply(500, "<html>" + text))
                + replyTo((request, wire) -> wire.reply(200, error))
                + replyTo((request, wire) -> wire.reply(200, "{\"detail\":\"" + text + "\"}"))
                + replyTo((request, wire) ->
                        wire.stream("data: " + text.replace("\"", " ").replace("key_hint", "key") + "\n\n" + DONE))
                + replyTo((request, wire) -> wire.stream("data: " + error + "\n\n"))
                + replyTo((request, wire) -> wire.write(text + "\r\n\r\n"));
    }

    /** Returns the bytes that the agent gets, less the date and the sizes of chunks. */
    private String replyTo(StubServer.Answer answer) throws IOException {
        provider.answer = answer;
        Wire wire = post(connect(), CHAT, sent, "Connection: close");
        return new String(wire.in.readAllBytes(), UTF_8).replaceAll("Date: .*|\r\n\\p{XDigit}+\r\n", "");
    }
}
