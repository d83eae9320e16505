package dev.rivumi.sandbox.cloudflare;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.cloudflare.WorkerClient.Tries;
import dev.rivumi.sandbox.guest.backend.Deadline;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import okhttp3.HttpUrl;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;

/** The Worker's record of sandboxes, which every host shares. */
final class SandboxRegistry {
    /** The guest ends on time by itself. The Worker's clock starts earlier, and is for a guest that does not. */
    private static final Duration GRACE = Duration.ofMinutes(5);

    private static final Duration LONGEST_TRY = Duration.ofSeconds(10);
    private static final Duration PAUSE = Duration.ofMillis(200);

    /** The platform may need some time to find a machine and fetch the image. */
    private static final Tries STARTING = new Tries(3, Duration.ofSeconds(100));

    private final WorkerClient worker;

    SandboxRegistry(WorkerClient worker) {
        this.worker = worker;
    }

    /** Records a sandbox, and starts nothing. Returns false if its id belongs to another container. */
    boolean record(SandboxSpec spec, String container) throws IOException {
        Map<String, Object> entry = Map.of(
                "container", container,
                "labels", spec.labels(),
                "lifetimeMs", spec.lifetime().plus(GRACE).toMillis());
        try {
            worker.call(worker.request(worker.url("sandboxes", spec.id())).put(WorkerClient.json(entry)), Tries.FEW);
            return true;
        } catch (ErrorResponse error) {
            if (error.has("id_in_use")) {
                return false;
            }
            throw error;
        }
    }

    /** Starts a recorded sandbox's container, and the guest in it. A container never starts twice. */
    void start(String id, String container) throws IOException {
        HttpUrl url = worker.url("sandboxes", id, "containers", container);
        worker.call(worker.request(url).put(RequestBody.create(new byte[0], null)), STARTING);
    }

    List<SandboxInfo> list() throws IOException {
        JsonNode entries = worker.call(worker.request(worker.url("sandboxes")), Tries.FEW);
        if (!entries.isArray()) {
            throw new IOException("the answer is not a list");
        }
        List<SandboxInfo> sandboxes = new ArrayList<>();
        for (JsonNode entry : entries) {
            Map<String, String> labels = new HashMap<>();
            entry.path("labels")
                    .properties()
                    .forEach(
                            label -> labels.put(label.getKey(), label.getValue().asText()));
            Instant created = Instant.ofEpochMilli(entry.path("created").asLong());
            sandboxes.add(SandboxInfo.of(entry.path("id").asText(), labels, created));
        }
        return sandboxes;
    }

    /** Deletes until the Worker says that the sandbox is gone. If a container is named, any other is left alone. */
    void destroy(String id, @Nullable String container, Deadline deadline) {
        HttpUrl.Builder url = worker.url("sandboxes", id).newBuilder();
        if (container != null) {
            url.addQueryParameter("container", container);
        }
        String problem = "its container is still there";
        do {
            Tries once = new Tries(1, Duration.ofMillis(Math.min(deadline.millisLeft(), LONGEST_TRY.toMillis())));
            try {
                if (worker.call(worker.request(url.build()).delete(), once)
                        .path("gone")
                        .booleanValue()) {
                    return;
                }
            } catch (IOException e) {
                problem = worker.describe(e);
            }
        } while (deadline.pause(PAUSE) && !deadline.hasPassed());
        throw new SandboxException(
                Kind.TIMED_OUT, "Sandbox " + id + " was not confirmed gone: " + problem + ". Destroy it again later.");
    }
}
