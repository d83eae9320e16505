package dev.rivumi.sandbox.cloudflare;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.rivumi.sandbox.guest.backend.Interrupts;
import dev.rivumi.sandbox.internal.SandboxTexts;
import dev.rivumi.sandbox.internal.SandboxThreads;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls to the Worker, which are bounded in time and end when their thread is interrupted. Thread-safe. */
final class WorkerClient implements AutoCloseable {
    /** How often a call is tried, and how long each try may take. Every route may be called twice. */
    record Tries(int count, Duration each) {
        static final Tries FEW = new Tries(3, Duration.ofSeconds(20));
    }

    private static final Logger LOG = LoggerFactory.getLogger(WorkerClient.class);
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final MediaType JSON_TYPE = MediaType.get("application/json");
    private static final int MAX_JSON_BYTES = 16 << 20;
    private static final int MAX_ERROR_BYTES = 8 << 10;
    private static final int MAX_QUOTED = 2000;
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 5000;

    private final CloudflareSettings settings;
    private final OkHttpClient http = new OkHttpClient.Builder()
            .followRedirects(false)
            .readTimeout(Duration.ZERO)
            .writeTimeout(Duration.ZERO)
            .pingInterval(Duration.ofSeconds(15))
            .build();

    /** A socket read ignores interrupts, so callers wait for these threads instead. */
    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            1,
            TimeUnit.MINUTES,
            new SynchronousQueue<>(),
            SandboxThreads.named("rivumi-cloudflare-http"));

    WorkerClient(CloudflareSettings settings) {
        this.settings = settings;
    }

    HttpUrl url(String... segments) {
        HttpUrl.Builder url = settings.url().newBuilder().addPathSegment("rivumi");
        List.of(segments).forEach(url::addPathSegment);
        return url.build();
    }

    /** Begins a request that carries the API key. */
    Request.Builder request(HttpUrl url) {
        return new Request.Builder().url(url).header("Authorization", "Bearer " + settings.apiKey());
    }

    static RequestBody json(Object value) throws IOException {
        return RequestBody.create(JSON.writeValueAsBytes(value), JSON_TYPE);
    }

    /** Returns the answer's JSON, which is a missing node if the body is anything else. */
    JsonNode call(Request.Builder request, Tries tries) throws IOException {
        return parse(download(request, tries, MAX_JSON_BYTES));
    }

    byte[] download(Request.Builder builder, Tries tries, int maxBytes) throws IOException {
        Request request = builder.build();
        try {
            long pause = FIRST_PAUSE_MILLIS;
            for (int tried = 1; ; tried++) {
                try {
                    return once(request, tries.each(), maxBytes);
                } catch (IOException e) {
                    if (tried == tries.count() || (e instanceof ErrorResponse error && !error.isTransient())) {
                        throw e;
                    }
                    LOG.debug("Repeating a call to {}: {}", request.url().encodedPath(), describe(e));
                }
                Thread.sleep(pause);
                pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS);
            }
        } catch (InterruptedException e) {
            throw Interrupts.failure();
        }
    }

    /** Returns text from the far side as one short line, with no key and nothing that could steer a terminal. */
    String quote(String text) {
        return SandboxTexts.quote(text.replace(settings.apiKey(), "[API key]"), MAX_QUOTED);
    }

    /** Says what went wrong with a call, as the end of a sentence. */
    String describe(IOException failure) {
        return quote(failure instanceof ErrorResponse ? String.valueOf(failure.getMessage()) : failure.toString());
    }

    private static JsonNode parse(byte[] json) throws IOException {
        try {
            return JSON.readTree(json);
        } catch (JacksonException e) {
            return MissingNode.getInstance();
        }
    }

    /** Ends the threads and connections. A late call still works, so that a sandbox can always be destroyed. */
    @Override
    public void close() {
        threads.setKeepAliveTime(1, TimeUnit.NANOSECONDS);
        http.connectionPool().evictAll();
    }

    private byte[] once(Request request, Duration limit, int maxBytes) throws IOException, InterruptedException {
        Interrupts.check();
        Call call = http.newCall(request);
        Future<byte[]> answer = threads.submit(() -> {
            try (Response response = call.execute()) {
                if (!response.isSuccessful()) {
                    throw error(response);
                }
                String wanted = request.header("Accept");
                if (wanted != null && !wanted.equals(response.header("Content-Type"))) {
                    throw new IOException("the answer is not " + wanted);
                }
                byte[] bytes = response.body().byteStream().readNBytes(maxBytes + 1);
                if (bytes.length > maxBytes) {
                    throw new IOException("the answer has more than " + maxBytes + " bytes");
                }
                return bytes;
            }
        });
        try {
            return answer.get(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw new IOException("no answer in " + limit.toMillis() + " ms", e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException known ? known : new IOException(e.getCause());
        } finally {
            if (!answer.isDone()) {
                call.cancel();
            }
        }
    }

    private static ErrorResponse error(Response response) throws IOException {
        JsonNode error = parse(response.body().byteStream().readNBytes(MAX_ERROR_BYTES));
        String message = "HTTP " + response.code() + " " + error.path("error").asText();
        return new ErrorResponse(response.code(), error.path("code").asText(), message);
    }
}
