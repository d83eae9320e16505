package dev.rivumi.sandbox.cloudflare;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.GuestConnector;
import dev.rivumi.sandbox.guest.backend.Deadline;
import dev.rivumi.sandbox.guest.backend.GuestProvider;
import dev.rivumi.sandbox.guest.backend.Launch;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Creates sandboxes through a deployment of Rivumi's Worker. */
final class CloudflareProvider extends GuestProvider {
    static final String NAME = "cloudflare";

    /** Where worker/image/wrapper puts the way to a published gateway. */
    private static final URI GATEWAY_URL = URI.create("http://127.0.0.1:8787/v1");

    /** Longer than the stream goes on trying. */
    private static final Duration SILENCE_LIMIT = Duration.ofSeconds(90);

    private static final int DIGEST_LINE_BYTES = "sha256:\n".length() + 64;

    private final CloudflareSettings settings;
    private final WorkerClient worker;
    private final SandboxRegistry registry;

    CloudflareProvider(CloudflareSettings settings) {
        super(NAME);
        this.settings = settings;
        this.worker = new WorkerClient(settings);
        this.registry = new SandboxRegistry(worker);
    }

    @Override
    protected Sandbox start(Launch launch) throws IOException {
        DeploymentCheck.check(worker, settings);
        String id = launch.spec().id();
        String container = UUID.randomUUID().toString();
        GuestStream stream = new GuestStream(worker, container);
        launch.onDestroy(deadline -> {
            stream.close();
            registry.destroy(id, container, deadline);
        });
        if (!launch.provision(() -> registry.record(launch.spec(), container))) {
            throw Launch.idInUse(id);
        }
        registry.start(id, container);
        GuestConnector connector = launch.connector()
                .imageDigest(readImageDigest(stream))
                .protections(Protection.requiredByDefault())
                .resourceLimits()
                .patience(SILENCE_LIMIT)
                .window(GuestStream.MAX_PART_BYTES)
                .lastWords(stream::lastWords);
        if (settings.gatewayUrl().isPresent()) {
            connector.gatewayUrl(GATEWAY_URL);
        }
        return connector.connect(stream.fromGuest(DIGEST_LINE_BYTES), stream.toGuest());
    }

    @Override
    protected void destroyLeftover(String id, Deadline deadline) {
        registry.destroy(id, null, deadline);
    }

    @Override
    protected Optional<List<SandboxInfo>> find(Map<String, String> labels) throws IOException {
        return Optional.of(registry.list());
    }

    @Override
    protected void release() {
        worker.close();
    }

    @Override
    public Duration destroyTimeout() {
        return settings.destroyTimeout();
    }

    @Override
    public Probe probe() {
        return tryOut(
                SandboxSpec.builder().build(),
                Command.of("true"),
                "Read the Worker's log with 'wrangler tail'. The container must allow bubblewrap's namespaces.");
    }

    @Override
    protected String remedyFor(Set<Protection> missing) {
        return "Memory, CPU and disk are the container's. Choose them with RIVUMI_INSTANCE in wrangler.json.";
    }

    /** The cause is left out, because its text comes from the far side. */
    @Override
    protected SandboxException failure(String action, IOException cause) {
        return new SandboxException(
                Kind.FAILED, "The cloudflare backend cannot " + action + ": " + worker.describe(cause) + ".");
    }

    /** The wrapper prints this line before it becomes the guest. */
    private static String readImageDigest(GuestStream stream) throws IOException {
        try {
            String line = new String(stream.firstBytes(DIGEST_LINE_BYTES), US_ASCII);
            if (!line.matches("sha256:[0-9a-f]{64}\n")) {
                throw SandboxException.unavailable(
                        "The container did not report its image's digest.", DeploymentCheck.REDEPLOY);
            }
            return line.strip();
        } catch (ErrorResponse e) {
            if (e.has("stale_image")) {
                throw SandboxException.unavailable("The container's image is stale.", DeploymentCheck.REDEPLOY);
            }
            throw e;
        }
    }
}
