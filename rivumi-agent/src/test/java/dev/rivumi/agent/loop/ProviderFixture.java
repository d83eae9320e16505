package dev.rivumi.agent.loop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.rivumi.agent.model.ModelClient.Api;
import dev.rivumi.agent.model.ModelException;
import dev.rivumi.agent.tool.MemoryWorkspace;
import dev.rivumi.gateway.Gateway;
import dev.rivumi.gateway.InMemoryLedger;
import dev.rivumi.gateway.Model;
import dev.rivumi.token.RunClaims;
import dev.rivumi.token.SigningKey;
import dev.rivumi.token.TokenSigner;
import dev.rivumi.token.TokenVerifier;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The loop behind a real gateway, before a provider that plays by a test's rule. JSON is written with backticks. */
abstract class ProviderFixture {
    static final ObjectMapper JSON = new ObjectMapper();
    static final String INSTRUCTION = "Do the thing.";
    static final Answer DONE = chat("`content`:`Done.`", "stop");
    private static final String KEY = "made-up-provider-key";
    private static final SigningKey SIGNING_KEY = SigningKey.generate("k");

    record Call(String path, JsonNode body) {
        List<JsonNode> messages(String role) {
            List<JsonNode> found = new ArrayList<>();
            body.path("messages").forEach(found::add);
            found.removeIf(message -> !message.path("role").asText().equals(role));
            return found;
        }
    }

    record Answer(int status, String body) {}

    final List<Call> calls = new CopyOnWriteArrayList<>();
    final List<String> progress = new ArrayList<>();
    final MemoryWorkspace workspace = new MemoryWorkspace();
    volatile Function<Call, Answer> rule = call -> DONE;
    InMemoryLedger.Account account;
    Gateway gateway;
    int maxSteps = 10;
    long maxTokens = Long.MAX_VALUE;
    private final InMemoryLedger ledger = new InMemoryLedger();
    private HttpServer provider;

    @BeforeEach
    final void start() throws IOException {
        provider = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        provider.createContext("/", this::serve);
        provider.start();
        String url = "http://127.0.0.1:" + provider.getAddress().getPort();
        gateway = Gateway.builder()
                .model(Model.openAi(KEY, "m").withBaseUrl(url))
                .model(Model.anthropic(KEY, "m").withBaseUrl(url))
                .tokenVerifier(TokenVerifier.builder("gateway").key(SIGNING_KEY).build())
                .ledger(ledger)
                .start();
    }

    @AfterEach
    final void stop() {
        gateway.close();
        provider.stop(0);
    }

    /** Opens {@link #account} for a new run, and returns its token. */
    String beginRun() {
        String runId = UUID.randomUUID().toString();
        account = ledger.activate(runId, 1, maxSteps + 2, maxTokens);
        RunClaims claims = RunClaims.builder()
                .audience("gateway")
                .runId(runId)
                .attempt(1)
                .model("m")
                .build();
        return TokenSigner.builder(SIGNING_KEY)
                .build()
                .sign(claims, Duration.ofHours(1))
                .reveal();
    }

    String run(Api api) throws ModelException, InterruptedException {
        AgentTask task = new AgentTask(INSTRUCTION, List.of("**"), List.of(), "", maxSteps, "m", api);
        return AgentLoop.run(task, gateway.url().toString(), beginRun(), workspace, new FakeSupervisor(progress))
                .text();
    }

    /** Answers with these in turn, and then with the last. */
    void script(Answer... answers) {
        calls.clear();
        rule = call -> answers[Math.min(calls.size(), answers.length) - 1];
    }

    JsonNode lastBody() {
        return calls.get(calls.size() - 1).body();
    }

    static Answer answer(int status, String json) {
        return new Answer(status, json.replace('`', '"'));
    }

    static Answer error(int status, String message) {
        return answer(status, "{`error`:{`message`:`" + message + "`}}");
    }

    static Answer chat(String messageFields, String finishReason) {
        return answer(
                200,
                "{`choices`:[{`message`:{" + messageFields + "},`finish_reason`:`" + finishReason
                        + "`}],`usage`:{`prompt_tokens`:5,`completion_tokens`:5}}");
    }

    static Answer stream(String... events) {
        return answer(
                200, Stream.of(events).map(event -> "data: " + event + "\n\n").collect(Collectors.joining()));
    }

    /** Returns arguments of write_file, as a JSON string. */
    static String writing(String path) {
        return "`{\\`path\\`:\\`" + path + "\\`,\\`content\\`:\\`x\\`}`";
    }

    static String writeCall(String id, String path) {
        return "`tool_calls`:[{`id`:`" + id + "`,`function`:{`name`:`write_file`,`arguments`:" + writing(path) + "}}]";
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Call call = new Call(exchange.getRequestURI().getPath(), JSON.readTree(exchange.getRequestBody()));
            calls.add(call);
            Answer answer = rule.apply(call);
            boolean streamed = answer.body().stripLeading().matches("(?s)(data|event|id)?:.*");
            exchange.getResponseHeaders().set("Content-Type", streamed ? "text/event-stream" : "application/json");
            exchange.sendResponseHeaders(answer.status(), 0);
            exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
        }
    }
}
