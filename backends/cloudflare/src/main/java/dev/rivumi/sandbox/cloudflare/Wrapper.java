package dev.rivumi.sandbox.cloudflare;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.sandbox.cloudflare.WorkerClient.Tries;
import dev.rivumi.sse.SseEvent;
import dev.rivumi.sse.SseOptions;
import dev.rivumi.sse.SseReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** The fixed program in the image, worker/image/wrapper, as the bridge's exec route runs it. */
final class Wrapper {
    /** Where the wrapper puts the way to a published gateway. */
    static final URI GATEWAY_URL = URI.create("http://127.0.0.1:8787/v1");

    private static final String PATH = "/usr/local/lib/rivumi/wrapper";
    private static final int EXIT_STALE = 4;
    private static final SseOptions CAPS = SseOptions.strict().withMaxStreamBytes(1 << 20);

    /** The bridge itself waits up to 150 s for the platform to find a container. It ignores its own timeouts. */
    private static final Tries TRIES = new Tries(2, Duration.ofSeconds(160));

    private record Ending(int exitCode, String stdout, String stderr) {}

    private Wrapper() {}

    /** Starts the container and its guest, and returns the digest of the base image. */
    static String start(WorkerClient worker, String id, boolean withGateway) throws IOException {
        List<String> argv = List.of(PATH, "start", Deployment.BUILD, withGateway ? "gateway" : "closed");
        Ending ending = worker.call(
                worker.request("v1/sandbox/" + Registry.key(id) + "/exec")
                        .post(WorkerClient.json(Map.of("argv", argv))),
                TRIES,
                Wrapper::readEnding);
        if (ending.exitCode() == EXIT_STALE) {
            throw Unavailable.because(
                    "The container's image is stale.",
                    "A new image takes some minutes to roll out. If it has been longer: " + Deployment.REDEPLOY);
        }
        String digest = ending.stdout().strip();
        if (ending.exitCode() != 0 || !digest.matches("sha256:[0-9a-f]{64}")) {
            throw Unavailable.because(
                    "The container's wrapper exited " + ending.exitCode() + ": " + worker.quote(ending.stderr()) + ".",
                    Deployment.REDEPLOY);
        }
        return digest;
    }

    private static Ending readEnding(InputStream body) throws IOException {
        ByteArrayOutputStream stdout = new ByteArrayOutputStream();
        ByteArrayOutputStream stderr = new ByteArrayOutputStream();
        SseReader events = SseReader.open(body, CAPS);
        for (SseEvent event; (event = events.next()) != null; ) {
            switch (event.type()) {
                case "stdout" -> stdout.write(Base64.getDecoder().decode(event.data()));
                case "stderr" -> stderr.write(Base64.getDecoder().decode(event.data()));
                case "exit" -> {
                    int exitCode = json(event).path("exit_code").asInt(-1);
                    return new Ending(exitCode, stdout.toString(UTF_8), stderr.toString(UTF_8));
                }
                case "error" ->
                    throw new Refusal(
                            200, "exec_error", json(event).path("error").asText());
                default -> {}
            }
        }
        throw new IOException("the bridge's stream ended without an exit status");
    }

    private static JsonNode json(SseEvent event) throws IOException {
        return WorkerClient.parse(event.data().getBytes(UTF_8));
    }
}
