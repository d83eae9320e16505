package dev.rivumi.client;

import dev.rivumi.core.tree.Content;
import dev.rivumi.run.KeptFile;
import dev.rivumi.sse.BoundedEventSources;
import dev.rivumi.sse.SseOptions;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.ConnectionPool;
import okhttp3.Dispatcher;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.sse.EventSource;
import okhttp3.sse.EventSourceListener;

/** The connections to one server. Every call is bounded in bytes and time, and gives way to an interrupt. Thread-safe. */
final class HttpTransport implements AutoCloseable {
    /** Above the longest wait that is asked of the server, and several of its heartbeats. */
    private static final Duration SILENCE = Duration.ofSeconds(60);

    private static final Duration WHOLE_CALL = Duration.ofMinutes(30);
    private static final int SHORT_ANSWER_BYTES = 1 << 20;

    private interface Reading<T> {
        T of(Response response) throws IOException;
    }

    private final HttpUrl server;
    private final Duration retryFor;
    private final int maxResponseBytes;
    private final OkHttpClient http;
    private final EventSource.Factory eventSources;
    private final CountDownLatch closed = new CountDownLatch(1);

    HttpTransport(OkHttpClient.Builder base, HttpUrl server, Duration retryFor, int maxResponseBytes) {
        this.server = server;
        this.retryFor = retryFor;
        this.maxResponseBytes = maxResponseBytes;
        // Each call has a caller's thread waiting for it. OkHttp's default of 5 a host would queue them behind streams.
        Dispatcher dispatcher = new Dispatcher(Executors.newCachedThreadPool(HttpTransport::newThread));
        dispatcher.setMaxRequests(Integer.MAX_VALUE);
        dispatcher.setMaxRequestsPerHost(Integer.MAX_VALUE);
        http = base.dispatcher(dispatcher)
                .connectionPool(new ConnectionPool(16, 20, TimeUnit.SECONDS))
                .followRedirects(false)
                .readTimeout(SILENCE)
                .writeTimeout(SILENCE)
                .callTimeout(WHOLE_CALL)
                .build();
        eventSources = BoundedEventSources.createFactory(http, SseOptions.strict());
    }

    static Thread newThread(Runnable work) {
        Thread thread = new Thread(work, "rivumi-client");
        thread.setDaemon(true);
        return thread;
    }

    HttpUrl.Builder runs() {
        return url("v1/runs");
    }

    HttpUrl.Builder url(String path) {
        return server.newBuilder().addPathSegments(path);
    }

    Request.Builder request(HttpUrl.Builder url) {
        return new Request.Builder().url(url.build()).headers(BearerKey.HEADERS);
    }

    RetryBackoff retries() {
        return new RetryBackoff(server, retryFor, closed);
    }

    /** Makes a call that is safe to repeat until it has an answer. */
    <T> T call(Request request, Function<String, T> parser) {
        return ServerResponses.parse(
                untilAnswered(request, response -> ServerResponses.success(response, maxResponseBytes)), parser);
    }

    /** Does the same for a path that the server, or a proxy before it, may not have. The answer is a short one. */
    <T> Optional<T> callIfServed(Request request, Function<String, T> parser) {
        Optional<String> answer = untilAnswered(
                request,
                response -> response.code() == HttpURLConnection.HTTP_NOT_FOUND
                        ? Optional.empty()
                        : Optional.of(ServerResponses.success(response, SHORT_ANSWER_BYTES)));
        return answer.map(json -> ServerResponses.parse(json, parser));
    }

    Content download(Request request, KeptFile file) {
        return untilAnswered(request, response -> ServerResponses.content(response, file));
    }

    EventSource stream(Request request, EventSourceListener listener) {
        requireOpen();
        return eventSources.newEventSource(request, listener);
    }

    @Override
    public void close() {
        closed.countDown();
        http.dispatcher().executorService().shutdown();
        http.dispatcher().cancelAll();
        http.connectionPool().evictAll();
    }

    private void requireOpen() {
        if (closed.getCount() == 0) {
            throw ServerResponses.closed();
        }
        if (Thread.currentThread().isInterrupted()) {
            throw ServerResponses.interrupted();
        }
    }

    private <T> T untilAnswered(Request request, Reading<T> reading) {
        RetryBackoff retries = retries();
        while (true) {
            try {
                return callOnce(request, reading);
            } catch (IOException e) {
                retries.pauseAfter(e);
            }
        }
    }

    /** Works on another thread, because a read from a socket ignores interrupts. */
    private <T> T callOnce(Request request, Reading<T> reading) throws IOException {
        requireOpen();
        Call call = http.newCall(request);
        Reader<T> reader = new Reader<>(reading);
        call.enqueue(reader);
        try {
            return reader.body.get();
        } catch (InterruptedException e) {
            call.cancel();
            throw ServerResponses.interrupted();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException refusal) {
                throw refusal;
            }
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        }
    }

    private static final class Reader<T> implements Callback {
        private final CompletableFuture<T> body = new CompletableFuture<>();
        private final Reading<T> reading;

        Reader(Reading<T> reading) {
            this.reading = reading;
        }

        @Override
        public void onFailure(Call call, IOException failure) {
            body.completeExceptionally(failure);
        }

        @Override
        public void onResponse(Call call, Response response) {
            try (response) {
                body.complete(reading.of(response));
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                body.completeExceptionally(e);
            }
        }
    }
}
