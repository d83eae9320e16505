package dev.rivumi.sandbox.docker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.guest.backend.Deadline;
import dev.rivumi.sandbox.guest.backend.Interrupts;
import dev.rivumi.sandbox.internal.SandboxTexts;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import javax.net.ssl.SSLException;
import okhttp3.Call;
import okhttp3.ConnectionPool;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;

/** HTTP to one engine. Every call has a connection of its own and a deadline, and is never resent. Thread-safe. */
final class Engine {
    static final ObjectMapper JSON = new ObjectMapper();

    private static final int MAX_LINE_BYTES = 1 << 20;

    /** A call, whose path lacks the version. */
    record Query(
            String method,
            String path,
            Map<String, String> parameters,
            @Nullable RequestBody body) {
        static Query get(String path) {
            return new Query("GET", path, Map.of(), null);
        }

        static Query delete(String path) {
            return new Query("DELETE", path, Map.of(), null);
        }

        static Query post(String path) {
            return new Query("POST", path, Map.of(), RequestBody.create(new byte[0]));
        }

        static Query post(String path, Object json) {
            byte[] bytes = JSON.valueToTree(json).toString().getBytes(UTF_8);
            return new Query("POST", path, Map.of(), RequestBody.create(bytes, MediaType.get("application/json")));
        }

        static Query tar(String method, String path, byte[] archive) {
            return new Query(method, path, Map.of(), RequestBody.create(archive, MediaType.get("application/x-tar")));
        }

        Query filteredBy(String field, List<String> values) {
            return with("filters", JSON.valueToTree(Map.of(field, values)).toString());
        }

        Query with(String name, String value) {
            Map<String, String> more = new LinkedHashMap<>(parameters);
            more.put(name, value);
            return new Query(method, path, more, body);
        }
    }

    private final EngineAddress endpoint;
    private final Duration timeout;
    private final OkHttpClient client;
    private volatile @Nullable EngineVersion version;
    private volatile @Nullable EngineRuntimes runtimes;

    Engine(EngineAddress endpoint, Duration timeout) {
        this.endpoint = endpoint;
        this.timeout = timeout;
        OkHttpClient.Builder builder = new OkHttpClient.Builder()
                .socketFactory(new EngineSockets(endpoint.socket(), socket -> {}))
                .proxy(Proxy.NO_PROXY)
                .protocols(List.of(Protocol.HTTP_1_1))
                .connectionPool(new ConnectionPool(0, 1, TimeUnit.SECONDS))
                .retryOnConnectionFailure(false)
                .followRedirects(false)
                .readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO);
        if (endpoint.socket() != null) {
            builder.dns(name -> List.of(InetAddress.getLoopbackAddress()));
        }
        if (endpoint.certificates() != null) {
            EngineTls.configure(builder, endpoint.certificates());
        }
        client = builder.build();
    }

    /** Returns the deadline of something that starts now. */
    Deadline deadline() {
        return Deadline.after(timeout);
    }

    EngineVersion version(Deadline deadline) {
        EngineVersion known = version;
        if (known == null) {
            Request request = new Request.Builder()
                    .url(endpoint.url().newBuilder().addPathSegment("version").build())
                    .build();
            known = EngineVersion.negotiate(answer(request, deadline).orThrow("tell its version"));
            version = known;
        }
        return known;
    }

    EngineRuntimes runtimes() {
        EngineRuntimes known = runtimes;
        if (known == null) {
            known = new EngineRuntimes(call(Query.get("/info")).orThrow("describe itself"));
            runtimes = known;
        }
        return known;
    }

    EngineAnswer call(Query query) {
        return call(query, deadline());
    }

    EngineAnswer call(Query query, Deadline deadline) {
        EngineAnswer answer = answer(request(query, deadline).build(), deadline);
        if (answer.status() == 400 && answer.says("client version")) {
            // The engine was upgraded while this process ran. It has refused the call, so repeating it is safe.
            version = null;
            return answer(request(query, deadline).build(), deadline);
        }
        return answer;
    }

    /** Hands each line of JSON to the reader, until the answer ends or the reader returns false. */
    void follow(String action, Query query, Deadline deadline, Duration idle, Predicate<JsonNode> reader) {
        OkHttpClient patient = client.newBuilder().readTimeout(idle).build();
        try (Response response = execute(patient, request(query, deadline).build(), deadline)) {
            if (!response.isSuccessful()) {
                throw EngineAnswer.of(response).refusal(action);
            }
            BufferedSource lines = response.body().source();
            for (boolean more = true; more && !lines.exhausted(); ) {
                more = reader.test(Engine.JSON.readTree(lines.readUtf8LineStrict(MAX_LINE_BYTES)));
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Turns a call's connection into a stream in both directions, which has no deadline. */
    ContainerStreams attach(String action, Query query) {
        Deadline deadline = deadline();
        Request request = UpgradedConnection.request(request(query, deadline));
        UpgradedConnection connection = new UpgradedConnection();
        try (Response response = execute(connection.client(client, endpoint.socket()), request, deadline)) {
            if (response.isSuccessful()) {
                throw EngineAnswer.of(response.code(), "something on the way did not pass the upgrade on")
                        .refusal(action);
            }
            if (response.code() != 101) {
                throw EngineAnswer.of(response).refusal(action);
            }
            return connection.streams();
        } catch (IOException e) {
            connection.close();
            throw failure(e);
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    private Request.Builder request(Query query, Deadline deadline) {
        HttpUrl.Builder url = endpoint.url()
                .newBuilder()
                .addPathSegments("v" + version(deadline).api() + query.path());
        query.parameters().forEach(url::addQueryParameter);
        return new Request.Builder().url(url.build()).method(query.method(), query.body());
    }

    private EngineAnswer answer(Request request, Deadline deadline) {
        try (Response response = execute(client, request, deadline)) {
            return EngineAnswer.of(response);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static Response execute(OkHttpClient client, Request request, Deadline deadline) throws IOException {
        Interrupts.check();
        Call call = client.newCall(request);
        call.timeout().timeout(deadline.millisLeft(), TimeUnit.MILLISECONDS);
        try {
            return call.execute();
        } catch (Exception e) {
            // OkHttp 5 connects on another thread, and throws this undeclared if its wait for that is interrupted.
            if (e instanceof InterruptedException) {
                throw Interrupts.failure();
            }
            throw e;
        }
    }

    private SandboxException failure(IOException cause) {
        if (Thread.currentThread().isInterrupted()) {
            return Interrupts.failure();
        }
        String engine = "The container engine at " + endpoint;
        if (cause instanceof InterruptedIOException) {
            return SandboxException.withRemedy(
                    Kind.TIMED_OUT,
                    engine + " did not answer in time.",
                    "Check its load, or raise the 'timeout' setting.");
        }
        String words = SandboxTexts.quote(cause.toString());
        String remedy = "Start it, or name another in DOCKER_HOST or the 'host' setting.";
        if (cause instanceof SSLException) {
            remedy = "Check that the certificates in " + endpoint.certificates() + " belong to this engine.";
        } else if (words.contains("Permission denied")) {
            remedy =
                    "Give this user access to the socket, usually through the group 'docker', or use a rootless engine.";
        }
        return SandboxException.unavailable(engine + " cannot be reached: " + words + ".", remedy);
    }
}
