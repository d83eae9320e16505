package dev.rivumi.sandbox.cloudflare;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Creates sandboxes through a deployment of Rivumi's Worker. */
final class CloudflareProvider implements SandboxProvider {
    static final String NAME = "cloudflare";

    private final Settings settings;
    private final WorkerClient worker;
    private final Registry registry;
    private final Map<String, Container> live = new ConcurrentHashMap<>();
    private volatile boolean closed;

    CloudflareProvider(Settings settings) {
        this.settings = settings;
        this.worker = new WorkerClient(settings);
        this.registry = new Registry(worker);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Probe probe() {
        try (Sandbox sandbox = create(SandboxSpec.builder().build())) {
            CommandResult result = sandbox.run(Command.of("true").withTimeout(Duration.ofSeconds(30)));
            if (!result.succeeded()) {
                throw new SandboxException(Kind.FAILED, "'true' exited " + result.exitCode() + ".");
            }
            return Probe.usable(
                    sandbox.protections(),
                    "Memory, CPU and disk are the container's, whatever a spec asks for.",
                    "Choose them with instance_type in the Worker's wrangler.json.");
        } catch (RuntimeException e) {
            return Unavailable.probe(e);
        }
    }

    @Override
    public Sandbox create(SandboxSpec spec) {
        checkOpen();
        if (spec.image().isPresent() || !spec.mounts().isEmpty()) {
            throw new SandboxException(
                    Kind.UNSUPPORTED,
                    "The cloudflare backend takes no image or mount: its image is fixed when the Worker is deployed."
                            + " Add what you need to the Worker's Dockerfile.");
        }
        checkDeployment();
        Container container = new Container(worker, settings, spec, gone -> live.remove(spec.id(), gone));
        if (live.putIfAbsent(spec.id(), container) != null) {
            throw Container.idInUse(spec.id());
        }
        try {
            checkOpen();
            return container.start();
        } catch (IOException | RuntimeException e) {
            RuntimeException failure =
                    e instanceof IOException io ? failure("create a sandbox", io) : (RuntimeException) e;
            try {
                destroyDespiteInterrupt(container);
            } catch (RuntimeException notDestroyed) {
                failure.addSuppressed(notDestroyed);
            }
            throw failure;
        }
    }

    @Override
    public void destroy(String id) {
        Container container = live.get(id);
        if (container != null) {
            container.destroy();
        } else {
            registry.destroy(id, settings.destroyTimeout());
        }
    }

    @Override
    public Optional<List<SandboxInfo>> list(Map<String, String> labels) {
        try {
            return Optional.of(registry.list().stream()
                    .filter(info -> info.labels().entrySet().containsAll(labels.entrySet()))
                    .toList());
        } catch (IOException e) {
            throw failure("list sandboxes", e);
        }
    }

    @Override
    public Duration destroyTimeout() {
        return settings.destroyTimeout();
    }

    @Override
    public void close() {
        closed = true;
        List<SandboxException> failures = new ArrayList<>();
        for (Container container : List.copyOf(live.values())) {
            try {
                destroyDespiteInterrupt(container);
            } catch (SandboxException e) {
                failures.add(e);
            }
        }
        worker.close();
        if (!failures.isEmpty()) {
            failures.stream().skip(1).forEach(failures.get(0)::addSuppressed);
            throw failures.get(0);
        }
    }

    private void checkDeployment() {
        try {
            Deployment.check(worker, settings);
        } catch (IOException e) {
            if (Thread.currentThread().isInterrupted()) {
                throw failure("check its Worker", e);
            }
            throw Unavailable.because(
                    "Cannot reach the Worker at " + settings.url() + ": " + worker.describe(e) + ".",
                    "Check the 'url' setting and the network.");
        }
    }

    private void checkOpen() {
        if (closed) {
            throw new SandboxException(Kind.FAILED, "This provider is closed. Load another.");
        }
    }

    private static void destroyDespiteInterrupt(Container container) {
        boolean interrupted = Thread.interrupted();
        try {
            container.destroy();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** The cause is left out, because its text comes from the far side. */
    private SandboxException failure(String action, IOException cause) {
        Kind kind = Thread.currentThread().isInterrupted() ? Kind.INTERRUPTED : Kind.FAILED;
        return new SandboxException(
                kind, "The cloudflare backend cannot " + action + ": " + worker.describe(cause) + ".");
    }
}
