package dev.rivumi.it.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.run.Runs;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.server.RivumiServer;
import dev.rivumi.testkit.FakeRun;
import dev.rivumi.testkit.FakeRuns;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import okhttp3.Headers;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The real server over fake runs, whose states a test can choose. Every answer is held to the description. */
abstract class ApiFixture {
    static final String REQUEST = """
            {"instruction": "Work.", "files": {"a.txt": "a"}, "allowedPaths": [], "checks": []}""";
    static final String ALICE = "Authorization: Bearer alice-key";
    static final String BOB = "Authorization: Bearer bob-key";
    static final String JSON = "Content-Type: application/json";
    static final String CHUNKED = "Transfer-Encoding: chunked";
    static final OkHttpClient HTTP = Description.checkingClient();

    final FakeRuns runs = new FakeRuns().otherwise(request -> FakeRuns.running());
    final List<AutoCloseable> opened = new ArrayList<>();
    RivumiServer server;

    static ConditionFactory await() {
        return Awaitility.await().atMost(Duration.ofMinutes(2)).pollInSameThread();
    }

    @BeforeEach
    void start() throws IOException {
        restart(runs, builder -> builder);
    }

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
        server.close();
    }

    void restart(Runs served, UnaryOperator<RivumiServer.Builder> adjust) throws IOException {
        if (server != null) {
            server.close();
        }
        server = adjust.apply(
                        RivumiServer.builder(served).key("alice", "alice-key").key("bob", "bob-key"))
                .start();
    }

    FakeRun runOf(String owner) {
        return runs.submit(
                runs.validator().parse(REQUEST), SubmitOptions.defaults().withOwner(owner));
    }

    HttpReply get(String target, String... headers) throws IOException {
        return call("GET", target, null, headers);
    }

    HttpReply submit(String query, String body, String... headers) throws IOException {
        return call(
                "POST",
                "/v1/runs" + query,
                body,
                Stream.concat(Stream.of(JSON), Stream.of(headers)).toArray(String[]::new));
    }

    HttpReply call(String method, String target, String body, String... headers) throws IOException {
        try (Response response = open(method, target, body, headers)) {
            return new HttpReply(
                    response.code(), response.headers(), response.body().string());
        }
    }

    Response open(String method, String target, String body, String... headers) throws IOException {
        Headers.Builder all = new Headers.Builder();
        Stream.of(headers).forEach(all::add);
        Request request = new Request.Builder()
                .url(server.url() + target)
                .headers(all.build())
                .method(method, body == null ? null : RequestBody.create(body.getBytes(UTF_8)))
                .build();
        return HTTP.newCall(request).execute();
    }

    RawCall raw(String method, String target, String... headers) throws IOException {
        RawCall call = new RawCall(server.url(), method, target, headers);
        opened.add(call);
        return call;
    }

    RawCall waiter() throws IOException {
        return raw("POST", "/v1/runs?wait=true", ALICE, JSON, "Content-Length: " + REQUEST.length())
                .send(REQUEST);
    }
}
