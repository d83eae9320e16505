package dev.rivumi.gateway;

import static org.awaitility.Awaitility.await;

import dev.rivumi.token.RunClaims;
import dev.rivumi.token.SigningKey;
import dev.rivumi.token.TokenSigner;
import dev.rivumi.token.TokenVerifier;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A real gateway before a stub provider, with an active run. */
abstract class GatewayFixture {
    static final String KEY = "sk-live-Zq8xW3vKp0LmN7bT5yHc2Ud9Jf4R";
    static final String CHAT = "/v1/chat/completions";
    static final String RESPONSES = "/v1/responses";
    static final String MESSAGES = "/v1/messages";
    static final String HELLO = "{'model':'m','messages':[{'role':'user','content':'hi'}]}";
    static final String STREAMED = "{'model':'m','stream':true}";
    static final String CHAT_REPLY = json("{'choices':[],'usage':{'prompt_tokens':11,'completion_tokens':7}}");
    static final String DELTA = json("data: {'choices':[{'delta':{'content':'Hi'}}],'usage':null}\n\n");
    static final String USAGE = "data: " + CHAT_REPLY + "\n\n";
    static final String DONE = "data: [DONE]\n\n";
    static final OkHttpClient HTTP = new OkHttpClient();
    private static final SigningKey SIGNING_KEY = SigningKey.generate("k");

    final InMemoryLedger ledger = new InMemoryLedger();
    final List<GatewayEvent> events = Collections.synchronizedList(new ArrayList<>());
    private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();
    StubServer provider;
    Gateway gateway;
    InMemoryLedger.Account account;
    String token;
    private int runs;

    @BeforeEach
    final void startProvider() throws IOException {
        provider = closing(new StubServer());
        provider.answer = (request, wire) -> wire.reply(200, CHAT_REPLY, "Content-Type: application/json");
        beginRun(100, Long.MAX_VALUE);
    }

    @AfterEach
    final void closeAll() throws Exception {
        for (AutoCloseable resource : resources) {
            resource.close();
        }
    }

    <T extends AutoCloseable> T closing(T resource) {
        resources.addFirst(resource);
        return resource;
    }

    /** Makes {@link #account} and {@link #token} those of a new run, and returns its id. */
    String beginRun(int requests, long tokens) {
        runs++;
        account = ledger.activate(runId(), 1, requests, tokens);
        token = token(runId(), 1, "m");
        return runId();
    }

    String runId() {
        return "run-" + runs;
    }

    static String token(String runId, int attempt, String model) {
        return sign(RunClaims.builder()
                .audience("gateway")
                .runId(runId)
                .attempt(attempt)
                .model(model));
    }

    static String sign(RunClaims.Builder claims) {
        return TokenSigner.builder(SIGNING_KEY)
                .build()
                .sign(claims.build(), Duration.ofHours(1))
                .reveal();
    }

    Model openAi() {
        return Model.openAi(KEY, "m").withBaseUrl(provider.url());
    }

    Model anthropic() {
        return Model.anthropic(KEY, "m").withBaseUrl(provider.url());
    }

    Gateway.Builder builder(Model... models) {
        Gateway.Builder builder = Gateway.builder()
                .tokenVerifier(TokenVerifier.builder("gateway").key(SIGNING_KEY).build())
                .ledger(ledger)
                .httpClient(HTTP)
                .listener(events::add);
        (models.length > 0 ? List.of(models) : List.of(openAi(), anthropic())).forEach(builder::model);
        return builder;
    }

    Gateway start(Gateway.Builder builder) throws IOException {
        gateway = closing(builder.start());
        return gateway;
    }

    /** Connects to the TCP port, starting a default gateway if there is none. */
    Wire connect() throws IOException {
        int port = (gateway == null ? start(builder()) : gateway).url().getPort();
        return closing(new Wire(new Socket(InetAddress.getLoopbackAddress(), port)));
    }

    Wire connect(Entrance entrance) throws IOException {
        return closing(new Wire(entrance.connect().socket()));
    }

    Wire post(Wire wire, String path, String body, String... headers) throws IOException {
        String[] all = Stream.concat(
                        Stream.of("Host: 127.0.0.1:1", "Authorization: Bearer " + token), Stream.of(headers))
                .toArray(String[]::new);
        return wire.send("POST " + path + " HTTP/1.1", json(body), all);
    }

    Wire.Message call(String path, String body, String... headers) throws IOException {
        return post(connect(), path, body, headers).read();
    }

    /** Opens a stream that has had one event, and on which the provider then says nothing. */
    Wire openStalledStream(Wire wire) throws IOException {
        provider.answer = (request, upstream) -> upstream.beginStream().chunk(DELTA);
        post(wire, CHAT, STREAMED).readHead();
        wire.readChunkText();
        return wire;
    }

    List<String> eventCodes() {
        return List.copyOf(events).stream().map(GatewayEvent::code).toList();
    }

    static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }

    static void eventually(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(10))
                .until(condition);
    }
}
