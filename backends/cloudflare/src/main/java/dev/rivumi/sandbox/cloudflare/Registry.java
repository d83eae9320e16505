package dev.rivumi.sandbox.cloudflare;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.cloudflare.WorkerClient.Tries;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The Worker's record of sandboxes, which every host shares. */
final class Registry {
    /** The guest ends on time by itself. The Worker's clock starts earlier, and is for a guest that does not. */
    private static final Duration GRACE = Duration.ofMinutes(5);

    private static final Duration LONGEST_TRY = Duration.ofSeconds(10);
    private static final Duration PAUSE = Duration.ofMillis(200);

    private final WorkerClient worker;

    Registry(WorkerClient worker) {
        this.worker = worker;
    }

    /** Spells an id in the bridge's alphabet, which lacks hyphens and some digits. */
    static String key(String id) {
        StringBuilder key = new StringBuilder();
        for (byte b : id.getBytes(UTF_8)) {
            key.append((char) ('a' + ((b >> 4) & 15))).append((char) ('a' + (b & 15)));
        }
        return key.toString();
    }

    /** Records a sandbox, and starts nothing. Returns false if its id belongs to another container. */
    boolean record(SandboxSpec spec, String container) throws IOException {
        Map<String, Object> entry = Map.of(
                "id", spec.id(),
                "container", container,
                "labels", spec.labels(),
                "lifetimeMs", spec.lifetime().plus(GRACE).toMillis());
        try {
            worker.call(worker.request("rivumi/sandboxes/" + key(spec.id())).put(WorkerClient.json(entry)), Tries.FEW);
            return true;
        } catch (Refusal refusal) {
            if (refusal.has("id_in_use")) {
                return false;
            }
            throw refusal;
        }
    }

    List<SandboxInfo> list() throws IOException {
        JsonNode entries = worker.call(worker.request("rivumi/sandboxes"), Tries.FEW);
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

    /** Deletes until the Worker says that the sandbox is gone. The bridge's own answer is 204 whatever happened. */
    void destroy(String id, Duration timeout) {
        long deadline = System.nanoTime() + timeout.minus(PAUSE).toNanos();
        String problem = "its container is still there";
        try {
            do {
                try {
                    if (deleteAndConfirm(key(id), deadline)) {
                        return;
                    }
                } catch (IOException e) {
                    problem = worker.describe(e);
                }
                Thread.sleep(PAUSE.toMillis());
            } while (deadline - System.nanoTime() > PAUSE.toNanos());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SandboxException(Kind.INTERRUPTED, "Interrupted before sandbox " + id + " was confirmed gone.");
        }
        throw new SandboxException(
                Kind.TIMED_OUT,
                "Sandbox " + id + " was not confirmed gone in " + timeout.toSeconds() + " s: " + problem
                        + ". Destroy it again later.");
    }

    private boolean deleteAndConfirm(String key, long deadline) throws IOException {
        if (isGone(key, deadline)) {
            return true;
        }
        worker.call(worker.request("v1/sandbox/" + key).delete(), onceBy(deadline));
        return isGone(key, deadline);
    }

    private boolean isGone(String key, long deadline) throws IOException {
        return worker.call(worker.request("rivumi/sandboxes/" + key), onceBy(deadline))
                .path("gone")
                .booleanValue();
    }

    private static Tries onceBy(long deadline) {
        return new Tries(
                1, Duration.ofNanos(Math.max(0, Math.min(deadline - System.nanoTime(), LONGEST_TRY.toNanos()))));
    }
}
