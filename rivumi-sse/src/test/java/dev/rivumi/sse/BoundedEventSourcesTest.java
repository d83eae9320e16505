package dev.rivumi.sse;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.SocketEffect;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.sse.EventSource;
import okhttp3.sse.EventSourceListener;
import okhttp3.sse.EventSources;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BoundedEventSourcesTest {
    private final MockWebServer server = new MockWebServer();
    private final OkHttpClient client = new OkHttpClient.Builder()
            .retryOnConnectionFailure(false)
            .readTimeout(Duration.ofMinutes(1))
            .build();
    private final EventSource.Factory ours = BoundedEventSources.createFactory(client);
    private Consumer<EventSource> afterEvent = source -> {};

    @BeforeEach
    void start() throws IOException {
        server.start();
    }

    @AfterEach
    void stop() {
        server.close();
        client.dispatcher().executorService().shutdown();
    }

    static Stream<MockResponse> responses() {
        return Stream.of(
                events("data: a\n\nid: 1\nevent: add\ndata: b\ndata: c\n\nevent: message\ndata: d\n\nid\ndata: e\n\n")
                        .build(),
                events("data: a\n\n")
                        .setHeader("Content-Type", "Text/Event-Stream; charset=utf-8")
                        .build(),
                events("data: a\n\n").setHeader("Content-Type", "text/plain").build(),
                events("data: a\n\n").removeHeader("Content-Type").build(),
                events("slow down").code(429).build(),
                events("data: a\n\n")
                        .setHeader("Content-Length", 100)
                        .onResponseEnd(SocketEffect.ShutdownConnection.INSTANCE)
                        .build(),
                events("")
                        .onResponseStart(SocketEffect.ShutdownConnection.INSTANCE)
                        .build());
    }

    @ParameterizedTest
    @MethodSource("responses")
    void callsTheListenerAsOkHttpDoes(MockResponse response) throws Exception {
        assertThat(listen(ours, response)).isEqualTo(listen(EventSources.createFactory(client), response));
        assertThat(server.takeRequest().getHeaders().get("Accept")).isEqualTo("text/event-stream");
    }

    @Test
    void theDefaultCapsApply() throws Exception {
        assertThat(listen(
                        ours, events("data: a\n\ndata: " + "x".repeat(17 << 20)).build()))
                .containsExactly("open", "null null a", "failure SseException 200 ");
    }

    @Test
    void theCallersOptionsApply() throws Exception {
        EventSource.Factory strict = BoundedEventSources.createFactory(client, SseOptions.strict());

        assertThat(listen(strict, events("data: a\n").build())).containsExactly("open", "failure SseException 200 ");
    }

    @Test
    void aBodyThatEndsInABareCrEnds() throws Exception {
        assertThat(listen(ours, events("data: x\r\r").build())).containsExactly("open", "null null x", "closed");
    }

    @Test
    void cancellingStopsEventsThatHaveAlreadyArrived() throws Exception {
        afterEvent = EventSource::cancel;

        assertThat(listen(ours, events("data: a\n\ndata: b\n\n").build()))
                .containsExactly("open", "null null a", "failure IOException 200 ");
    }

    @Test
    void cancellingEndsAReadThatIsWaiting() throws Exception {
        afterEvent =
                source -> CompletableFuture.delayedExecutor(50, MILLISECONDS).execute(source::cancel);

        assertThat(listen(
                        ours,
                        events("data: a\n\n").setHeader("Content-Length", 100).build()))
                .containsExactly("open", "null null a", "failure IOException 200 ");
    }

    @Test
    void aListenersExceptionBecomesTheFailure() throws Exception {
        afterEvent = source -> {
            throw new ArithmeticException();
        };

        assertThat(listen(ours, events("data: a\n\n").build())).endsWith("failure ArithmeticException 200 ");
    }

    @Test
    void aStreamOutlivesTheCallTimeout() throws Exception {
        listen(ours, events("data: warm up\n\n").build());
        OkHttpClient impatient = client.newBuilder().callTimeout(3, SECONDS).build();
        MockResponse slow = events("data: a\n\n").bodyDelay(3500, MILLISECONDS).build();

        assertThat(listen(BoundedEventSources.createFactory(impatient), slow))
                .containsExactly("open", "null null a", "closed");
    }

    private static MockResponse.Builder events(String body) {
        return new MockResponse.Builder()
                .setHeader("Content-Type", "text/event-stream")
                .body(body);
    }

    private List<String> listen(EventSource.Factory factory, MockResponse response) throws Exception {
        server.enqueue(response);
        Recorder recorder = new Recorder();
        factory.newEventSource(new Request.Builder().url(server.url("/")).build(), recorder);
        return recorder.done.get(50, SECONDS);
    }

    private final class Recorder extends EventSourceListener {
        private final List<String> calls = new ArrayList<>();
        private final CompletableFuture<List<String>> done = new CompletableFuture<>();

        @Override
        public void onOpen(EventSource source, Response response) {
            calls.add("open");
        }

        @Override
        public void onEvent(EventSource source, String id, String type, String data) {
            calls.add(id + " " + type + " " + data);
            afterEvent.accept(source);
        }

        @Override
        public void onClosed(EventSource source) {
            calls.add("closed");
            done.complete(calls);
        }

        @Override
        public void onFailure(EventSource source, Throwable failure, Response response) {
            calls.add("failure " + (failure == null ? null : failure.getClass().getSimpleName()) + " "
                    + (response == null ? null : response.code() + " " + errorBody(response)));
            done.complete(calls);
        }

        private static String errorBody(Response response) {
            try {
                return response.isSuccessful() ? "" : response.body().string();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
