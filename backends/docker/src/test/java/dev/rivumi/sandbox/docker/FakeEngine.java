package dev.rivumi.sandbox.docker;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import okio.ByteString;

/** An engine on loopback for the faults and versions that a real one cannot be made to show. It runs nothing. */
final class FakeEngine extends Dispatcher implements AutoCloseable {
    static final String IMAGE_ID =
            "sha256:" + ByteString.encodeUtf8("an image").sha256().hex();
    static final MockResponse NO_SUCH_CONTAINER = error(404, "No such container: x");

    private static final Pattern VERSIONED = Pattern.compile("/v1\\.(\\d+)(/.*)");

    /** Each call as its method and its path without the version. */
    final List<String> calls = new CopyOnWriteArrayList<>();

    private final MockWebServer server = new MockWebServer();
    private final Map<String, Function<RecordedRequest, MockResponse>> routes = new ConcurrentHashMap<>();
    private volatile int oldest = 24;
    private volatile int newest = 47;

    FakeEngine() {
        server.setDispatcher(this);
        try {
            server.start(InetAddress.getLoopbackAddress(), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static MockResponse json(int status, Object body) {
        return new MockResponse.Builder().code(status).body(json(body)).build();
    }

    static MockResponse error(int status, String message) {
        return json(status, Map.of("message", message));
    }

    void offer(int oldest, int newest) {
        this.oldest = oldest;
        this.newest = newest;
    }

    /** Answers with each in turn, and then with the last for ever. */
    void on(String call, MockResponse... answers) {
        AtomicInteger turn = new AtomicInteger();
        on(call, request -> answers[Math.min(turn.getAndIncrement(), answers.length - 1)]);
    }

    void on(String call, Function<RecordedRequest, MockResponse> answer) {
        routes.put(call, answer);
    }

    Map<String, String> settings(String timeout) {
        return Map.of("host", "tcp://127.0.0.1:" + server.getPort(), "timeout", timeout);
    }

    Engine client() {
        return new Engine(DockerSettings.parse(settings("60")).endpoint(), Duration.ofSeconds(60));
    }

    @Override
    public MockResponse dispatch(RecordedRequest request) {
        Matcher path = VERSIONED.matcher(request.getUrl().encodedPath());
        if (!path.matches()) {
            return json(
                    200,
                    Map.of(
                            "MinAPIVersion",
                            "1." + oldest,
                            "ApiVersion",
                            "1." + newest,
                            "Os",
                            "linux",
                            "Arch",
                            System.getProperty("os.arch")));
        }
        int version = Integer.parseInt(path.group(1));
        if (version < oldest || version > newest) {
            return error(400, "client version 1." + version + " is too " + (version < oldest ? "old" : "new"));
        }
        String call = request.getMethod() + " " + path.group(2);
        calls.add(call);
        return routes.getOrDefault(call, ignored -> error(404, "page not found"))
                .apply(request);
    }

    @Override
    public void close() {
        server.close();
    }

    static String json(Object value) {
        return Engine.JSON.valueToTree(value).toString();
    }
}
