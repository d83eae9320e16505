package dev.rivumi.sandbox.docker;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.docker.Engine.Query;
import dev.rivumi.sandbox.guest.backend.Deadline;
import dev.rivumi.sandbox.guest.backend.Interrupts;
import dev.rivumi.sandbox.internal.SandboxTexts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Resolves each image's name once, pulling it if it is missing and that is allowed. Thread-safe. */
final class Images {
    // The manual shows this logger's name.
    private static final Logger LOG = LoggerFactory.getLogger(Images.class);
    private static final Duration LONGEST_PULL = Duration.ofMinutes(30);
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(5);

    private final Engine engine;
    private final boolean mayPull;
    private final Map<ImageName, ResolvedImage> resolved = new ConcurrentHashMap<>();
    private final Map<ImageName, Lock> locks = new ConcurrentHashMap<>();

    Images(Engine engine, boolean mayPull) {
        this.engine = engine;
        this.mayPull = mayPull;
    }

    /** Callers that want the same image share one pull. */
    ResolvedImage resolve(ImageName name) {
        Lock lock = locks.computeIfAbsent(name, ignored -> new ReentrantLock());
        try {
            if (!lock.tryLock(LONGEST_PULL.toSeconds(), TimeUnit.SECONDS)) {
                throw new SandboxException(Kind.TIMED_OUT, "The image " + name + " is still being pulled. Try again.");
            }
        } catch (InterruptedException e) {
            throw Interrupts.failure();
        }
        try {
            ResolvedImage image = resolved.get(name);
            if (image == null) {
                image = obtain(name);
                resolved.put(name, image);
                LOG.debug("The image {} is {}", name, image.digest());
            }
            return image;
        } finally {
            lock.unlock();
        }
    }

    /** Brings back an image that has been removed from the engine since it was resolved. */
    void restore(ResolvedImage image) {
        obtain(image.pinned());
    }

    /** Makes an image with no files, in which the guest alone can run. The caller removes it. */
    ResolvedImage createEmpty() {
        List<String> statuses = new ArrayList<>();
        Query query = Query.tar("POST", "/images/create", TarArchives.ofPrograms(Map.of()))
                .with("fromSrc", "-");
        String action = "make an empty image";
        engine.follow(
                action,
                query,
                engine.deadline(),
                Duration.ZERO,
                line -> statuses.add(checked(action, line).path("status").asText()));
        return statuses.stream()
                .filter(status -> status.matches("(sha256:)?[0-9a-f]{64}"))
                .findFirst()
                .map(id -> obtain(new ImageName("sha256", id.replace("sha256:", ""))))
                .orElseThrow(() -> new SandboxException(Kind.FAILED, "The container engine did not " + action + "."));
    }

    void remove(ResolvedImage image) {
        resolved.remove(image.pinned());
        locks.remove(image.pinned());
        engine.call(Query.delete("/images/" + image.id())).orThrow("remove the image " + image.id());
    }

    private ResolvedImage obtain(ImageName name) {
        Query inspect = Query.get("/images/" + name + "/json");
        EngineAnswer answer = engine.call(inspect);
        if (answer.status() == 404) {
            pull(name);
            answer = engine.call(inspect);
        }
        return ResolvedImage.of(name, answer.orThrow("describe the image " + name));
    }

    private void pull(ImageName name) {
        String missing = "The engine does not have the image " + name + ".";
        if (name.isId()) {
            throw SandboxException.unavailable(
                    missing, "An id cannot be pulled: load the image, or name another and restart.");
        }
        if (!mayPull) {
            throw SandboxException.unavailable(missing, "Pull or load it, or change the 'pull' setting to missing.");
        }
        LOG.info("Pulling {}", name);
        PullProgress progress = new PullProgress(text -> LOG.info("Pulling {}: {}", name, text), Duration.ofSeconds(2));
        Query query = Query.post("/images/create")
                .with("fromImage", name.repository())
                .with("tag", name.version());
        String action = "pull " + name;
        try {
            engine.follow(action, query, Deadline.after(LONGEST_PULL), LONGEST_SILENCE, line -> {
                progress.accept(checked(action, line));
                return true;
            });
        } catch (SandboxException e) {
            throw e.kind() != Kind.FAILED
                    ? e
                    : SandboxException.unavailable(
                            String.valueOf(e.getMessage()),
                            "Check the name. If its registry wants a login, run 'docker pull " + name + "' first.");
        }
        LOG.info("Pulled {}", name);
    }

    /** A failure can come as a line, long after the status of success. */
    private static JsonNode checked(String action, JsonNode line) {
        String error = line.at("/errorDetail/message").asText(line.path("error").asText());
        if (!error.isEmpty()) {
            throw new SandboxException(
                    Kind.FAILED, "The container engine could not " + action + ": " + SandboxTexts.quote(error) + ".");
        }
        return line;
    }
}
