package dev.rivumi.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import okhttp3.OkHttpClient;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.Test;

/** A provider that fails, and the way to it. */
class ProviderFaultTest extends GatewayFixture {
    @Test
    void anEventArrivesAtOnceAndAResetAbortsTheClient() throws IOException {
        for (String connection : List.of("Connection: keep-alive", "Connection: close")) {
            CountDownLatch seen = new CountDownLatch(1);
            provider.answer = (request, wire) -> {
                wire.beginStream().chunk(DELTA);
                seen.await();
                wire.reset();
            };
            Wire wire = post(connect(), CHAT, STREAMED, connection);
            assertThat(wire.readHead().headers()).containsEntry("Transfer-Encoding", "chunked");
            assertThat(wire.readChunkText()).isEqualTo(DELTA);

            seen.countDown();

            assertThat(wire.isCut()).isTrue();
            assertThat(account.providerFailure().orElseThrow()).contains("broke off");
        }
        assertThat(account.outputTokens()).isEqualTo(2 * 16_384);
    }

    @Test
    void aStreamThatEndsCleanlyBeforeItsLastEventIsAbortedToo() {
        provider.answer = (request, wire) -> wire.stream(DELTA + "data: [DO");
        for (String path : List.of(CHAT, RESPONSES, MESSAGES)) {
            assertThatIOException().isThrownBy(() -> call(path, STREAMED));
            assertThat(account.providerFailure().orElseThrow()).contains("before its last event");
        }
    }

    @Test
    void aSilentProviderTimesOut() throws IOException {
        start(builder().limits(GatewayLimits.defaults().withIdleTimeout(Duration.ofSeconds(2))));
        provider.answer = (request, wire) -> {};
        assertThat(call(CHAT, HELLO).status()).isEqualTo(504);
        assertThat(account.outputTokens()).isEqualTo(16_384);
    }

    @Test
    void aProviderThatFallsSilentInMidStreamTimesOut() throws IOException {
        start(builder().limits(GatewayLimits.defaults().withIdleTimeout(Duration.ofSeconds(2))));
        provider.answer = (request, wire) -> wire.beginStream().chunk(DELTA);

        Wire wire = post(connect(), CHAT, STREAMED);
        wire.readHead();

        assertThat(wire.readChunkText()).isEqualTo(DELTA);
        assertThat(wire.isCut()).isTrue();
        assertThat(account.providerFailure().orElseThrow()).containsPattern("broke off: .*time");
    }

    @Test
    void theAgentSeesNoPartOfAKeyThatTheProviderQuotes() throws IOException {
        String quote = "Bad key " + KEY.substring(0, 12) + "***" + KEY.substring(KEY.length() - 4) + " or " + KEY;
        String error = json("{'error':{'type':'invalid_request_error','message':'" + quote + "'}}");
        String escaped = error.replace("Zq8", "\\u005aq8").replace("f4R", "f\\u0034R");
        List<StubServer.Answer> answers = List.of(
                (request, wire) -> wire.reply(401, error, "x-request-id: " + KEY, "x-echo: " + KEY),
                (request, wire) -> wire.reply(400, escaped),
                (request, wire) -> wire.reply(500, "<html>" + quote),
                (request, wire) -> wire.reply(200, error, "Content-Type: application/json"),
                (request, wire) -> wire.reply(200, json("{'echo':'" + KEY + "'}"), "Content-Type: application/json"),
                (request, wire) -> wire.stream("data: " + error + "\n\n"),
                (request, wire) -> wire.stream(DELTA.replace("Hi", KEY) + DONE),
                (request, wire) -> wire.write(quote + "\r\n\r\n"));
        for (StubServer.Answer answer : answers) {
            provider.answer = answer;
            Wire wire = post(connect(), CHAT, STREAMED, "Connection: close");
            String seen = new String(wire.in.readAllBytes(), UTF_8);

            assertThat(seen).contains("{");
            for (int i = 0; i + 4 <= KEY.length(); i++) {
                assertThat(seen + events + account.providerFailure()).doesNotContain(KEY.substring(i, i + 4), "u005a");
            }
        }
    }

    @Test
    void aStandInKeyDoesNotMangleRepliesOrErrorCodes() throws IOException {
        start(builder(Model.openAi("required", "m").withBaseUrl(provider.url())));
        String reply = json("{'text':'no key is required'}");
        provider.answer = (request, wire) -> wire.reply(200, reply);
        assertThat(call(CHAT, HELLO).body()).isEqualTo(reply);

        provider.answer = (request, wire) -> wire.reply(400, json("{'error':{'type':'invalid_request_error'}}"));
        assertThat(call(CHAT, HELLO).body()).contains("invalid_request_error");
    }

    @Test
    void anErrorIsRelayedWithItsRetryAdviceAndARateLimitCostsNothing() throws IOException {
        String error = json("{'error':{'message':'Slow down.\\n\\u001B[31m','code':'rate_limit_exceeded'}}");
        provider.answer = (request, wire) -> wire.reply(429, error, "retry-after: 5", "openai-organization: acme");

        Wire.Message reply = call(CHAT, HELLO);

        assertThat(reply.status()).isEqualTo(429);
        assertThat(reply.body()).isEqualTo(error);
        assertThat(reply.headers()).containsEntry("retry-after", "5").doesNotContainKey("openai-organization");
        assertThat(account.requests()).isZero();
        assertThat(account.inputTokens() + account.outputTokens()).isZero();
        assertThat(account.providerFailure()).contains("The provider answered 429. Slow down.\\n\\u001b[31m");

        provider.answer = (request, wire) -> wire.reply(200, CHAT_REPLY);
        call(CHAT, HELLO);
        assertThat(account.providerFailure()).isEmpty();
    }

    @Test
    void aFailedResponseIsRelayedAndRecorded() throws IOException {
        provider.answer = (request, wire) -> wire.stream(json("""
                event: response.failed
                data: {'type':'response.failed','response':{'error':{'message':'Overloaded'},'usage':null}}

                """));
        assertThat(call(RESPONSES, STREAMED).body()).contains("Overloaded");
        assertThat(account.providerFailure()).contains("The provider failed: Overloaded");
        assertThat(account.outputTokens()).isEqualTo(32_000);
    }

    @Test
    void nothingIsEverSentAgainOrRedirectedWhateverTheHostsClientWouldDo() throws IOException {
        StubServer elsewhere = closing(new StubServer());
        start(builder()
                .httpClient(HTTP.newBuilder()
                        .retryOnConnectionFailure(true)
                        .followRedirects(true)
                        .authenticator((route, response) -> response.request())
                        .proxyAuthenticator((route, response) -> response.request())
                        .build()));
        for (int status : new int[] {301, 302, 303, 307, 308, 401, 407, 408, 421, 500, 503}) {
            provider.requests.clear();
            provider.answer =
                    (request, wire) -> wire.reply(status, "", "Retry-After: 0", "Location: " + elsewhere.url());

            Wire.Message reply = call(CHAT, HELLO);

            assertThat(reply.status()).isEqualTo(status < 400 || status == 407 ? 502 : status);
            assertThat(reply.headers()).doesNotContainKey("Location");
            assertThat(provider.requests).as("after %d", status).hasSize(1);
        }
        provider.requests.clear();
        provider.answer = (request, wire) -> wire.close();
        assertThat(call(CHAT, HELLO).status()).isEqualTo(502);
        assertThat(provider.requests).hasSize(1);
        assertThat(elsewhere.connections).isEmpty();
    }

    @Test
    void anInterceptorOfTheHostsCannotRetryEither() throws IOException {
        start(builder()
                .httpClient(HTTP.newBuilder()
                        .addInterceptor(chain -> {
                            chain.proceed(chain.request()).close();
                            return chain.proceed(chain.request());
                        })
                        .build()));
        assertThat(call(CHAT, HELLO).body()).contains("sent only once");
        assertThat(provider.requests).hasSize(1);
    }

    @Test
    void aPooledConnectionThatTheProviderClosedCostsNothing() throws IOException {
        call(CHAT, HELLO);
        provider.connections.get(0).close();
        assertThat(call(CHAT, HELLO).status()).isEqualTo(200);
        assertThat(call(CHAT, HELLO).status()).isEqualTo(200);
        assertThat(provider.connections).hasSize(2);

        provider.answer =
                (request, wire) -> wire.send("HTTP/1.0 200 OK", CHAT_REPLY).close();
        for (int i = 0; i < 5; i++) {
            assertThat(call(CHAT, HELLO).status()).isEqualTo(200);
        }
        assertThat(provider.requests).hasSize(8);
    }

    @Test
    void usesTheHostsPrivateCaAndCorporateProxyAndChargesNothingIfItCannotConnect() throws IOException {
        HeldCertificate certificate = new HeldCertificate.Builder()
                .addSubjectAlternativeName("models.test")
                .build();
        HandshakeCertificates tls = new HandshakeCertificates.Builder()
                .heldCertificate(certificate)
                .addTrustedCertificate(certificate.certificate())
                .build();
        StubServer secure = closing(new StubServer(tls.sslContext().getServerSocketFactory()));
        secure.answer = provider.answer;
        StubServer proxy = closing(new StubServer());
        proxy.answer = (request, wire) -> wire.sendHead("HTTP/1.1 200 OK").joinTo(secure.port());
        OkHttpClient proxied = HTTP.newBuilder().proxy(proxy.asProxy()).build();
        Model model = Model.openAi(KEY, "m").withBaseUrl("https://models.test");

        start(builder(model).httpClient(proxied));
        assertThat(call(CHAT, HELLO).body()).contains("cannot be reached");
        assertThat(account.outputTokens()).isZero();

        start(builder(model)
                .httpClient(proxied.newBuilder()
                        .sslSocketFactory(tls.sslSocketFactory(), tls.trustManager())
                        .build()));
        assertThat(call(CHAT, HELLO).body()).isEqualTo(CHAT_REPLY);
        assertThat(proxy.last().firstLine()).startsWith("CONNECT models.test:443");
    }
}
