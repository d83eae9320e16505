package dev.rivumi.sandbox.cloudflare;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** The deployments and containers that scripts/suites/cloudflare starts; worker/stand-in/main.ts names them. */
final class StandIn {
    static final ObjectMapper JSON = new ObjectMapper();
    static final OkHttpClient HTTP = new OkHttpClient.Builder()
            .readTimeout(Duration.ofMinutes(1))
            .followRedirects(false)
            .build();

    record Answer(int status, String text) {
        JsonNode json() {
            try {
                return JSON.readTree(text);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private StandIn() {}

    /** Returns the URL of a deployment or of the platform, the API key, or the gateway's public URL. */
    static String get(String name) {
        String file = Objects.requireNonNull(System.getProperty("rivumi.standIn"), "Run: scripts/test cloudflare");
        try {
            return JSON.readTree(Path.of(file).toFile()).required(name).asText();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static SandboxProvider provider(String deployment) {
        return provider(deployment, Map.of());
    }

    static SandboxProvider provider(String deployment, Map<String, String> changes) {
        Map<String, String> settings = new HashMap<>(Map.of("url", get(deployment), "api-key", get("apiKey")));
        settings.putAll(changes);
        return SandboxProviders.load("cloudflare", settings);
    }

    static Answer call(String method, String url, @Nullable Object body) {
        try {
            RequestBody content = body == null
                    ? null
                    : RequestBody.create(body instanceof byte[] bytes ? bytes : JSON.writeValueAsBytes(body), null);
            Request request = new Request.Builder()
                    .url(url)
                    .header("Authorization", "Bearer " + get("apiKey"))
                    .method(method, content)
                    .build();
            try (Response response = HTTP.newCall(request).execute()) {
                return new Answer(response.code(), response.body().string());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Records a sandbox as a provider would, and returns its container's name. It starts nothing. */
    static String record(String deployment, String id, Duration lifetime) {
        String container = UUID.randomUUID().toString();
        call(
                "PUT",
                get(deployment) + "/rivumi/sandboxes/" + id,
                Map.of("container", container, "labels", Map.of(), "lifetimeMs", lifetime.toMillis()));
        return container;
    }

    static Answer start(String deployment, String id, String container) {
        return call("PUT", get(deployment) + "/rivumi/sandboxes/" + id + "/containers/" + container, Map.of());
    }

    /** Runs Docker's client on the private engine, and returns its standard output. */
    static String docker(String... arguments) {
        List<String> argv = new ArrayList<>(List.of(get("docker"), "--host", "unix://" + get("engineSocket")));
        argv.addAll(List.of(arguments));
        try {
            Process process = new ProcessBuilder(argv)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            return new String(process.getInputStream().readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void switches(Map<String, Object> switches) {
        call("PUT", get("platform"), switches);
    }

    /** Returns the engine's name for every container that workerd has asked for. */
    static List<String> starts() {
        return texts(state().path("starts"));
    }

    static String newest() {
        List<String> starts = starts();
        return starts.get(starts.size() - 1);
    }

    static List<String> running() {
        return docker("ps", "--format", "{{.Names}}").lines().toList();
    }

    /** Returns every URL that a Worker has fetched. */
    static List<String> internet() {
        return texts(state().path("internet"));
    }

    private static JsonNode state() {
        return call("GET", get("platform"), null).json();
    }

    private static List<String> texts(JsonNode array) {
        List<String> texts = new ArrayList<>();
        array.forEach(item -> texts.add(item.asText()));
        return texts;
    }
}
