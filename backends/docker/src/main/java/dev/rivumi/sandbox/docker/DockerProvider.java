package dev.rivumi.sandbox.docker;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Creates sandboxes as containers. */
final class DockerProvider implements SandboxProvider {
    static final String NAME = "docker";

    private record Connection(Engine engine, Images images) {}

    private final Settings settings;
    private final Map<String, Container> live = new ConcurrentHashMap<>();
    private @Nullable Connection connection;
    private volatile boolean closed;

    DockerProvider(Settings settings) {
        this.settings = settings;
    }

    @Override
    public String name() {
        return NAME;
    }

    /** Without a default image it starts the guest in an empty one, which shows as much about the engine. */
    @Override
    public Probe probe() {
        try {
            Images images = connection().images();
            ImageName named = settings.image();
            if (named != null) {
                return probe(() -> images.resolve(named));
            }
            Image empty = images.createEmpty();
            try {
                return probe(() -> empty);
            } finally {
                uninterrupted(() -> images.remove(empty));
            }
        } catch (RuntimeException e) {
            return Failures.probe(e);
        }
    }

    @Override
    public Sandbox create(SandboxSpec spec) {
        if (!spec.mounts().isEmpty()) {
            throw new SandboxException(
                    Kind.UNSUPPORTED,
                    "The docker backend mounts nothing from the host. Put the files in the image, or use the local backend.");
        }
        ImageName name = imageOf(spec);
        return create(spec, () -> connection().images().resolve(name));
    }

    @Override
    public void destroy(String id) {
        uninterrupted(() -> {
            Container container = live.get(id);
            if (container != null) {
                container.destroy();
            } else if (id.matches("[a-z0-9-]+")) {
                Engine engine = connection().engine();
                Removal.confirm(engine, Container.nameOf(id), null, engine.deadline());
            }
        });
    }

    @Override
    public Optional<List<SandboxInfo>> list(Map<String, String> labels) {
        return Optional.of(Labels.list(connection().engine(), labels));
    }

    @Override
    public Duration destroyTimeout() {
        return settings.timeout().plusSeconds(1);
    }

    /** Destroys them all at once, so that a silent engine costs one timeout and not one for each. */
    @Override
    public void close() {
        closed = true;
        List<CompletableFuture<Void>> removals = live.values().stream()
                .map(container -> CompletableFuture.runAsync(
                        container::destroy, work -> new Thread(work, "rivumi-docker-close").start()))
                .toList();
        try {
            CompletableFuture.allOf(removals.toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof SandboxException failure ? failure : e;
        }
    }

    private Sandbox create(SandboxSpec spec, Supplier<Image> image) {
        Connection connected = connection();
        Container container = new Container(connected.engine(), spec, gone -> live.remove(spec.id(), gone));
        if (live.putIfAbsent(spec.id(), container) != null) {
            throw Container.idInUse(spec.id());
        }
        try {
            if (closed) {
                throw new SandboxException(Kind.FAILED, "This provider is closed. Load another.");
            }
            return container.start(connected.images(), image.get(), settings);
        } catch (RuntimeException e) {
            try {
                uninterrupted(container::destroy);
            } catch (SandboxException notDestroyed) {
                e.addSuppressed(notDestroyed);
            }
            throw e;
        }
    }

    private Probe probe(Supplier<Image> image) {
        try (Sandbox sandbox =
                create(SandboxSpec.builder().lifetime(Duration.ofMinutes(10)).build(), image)) {
            CommandResult result =
                    sandbox.run(Command.of(Policy.GUEST, "build-id").withTimeout(settings.timeout()));
            if (!result.succeeded()) {
                throw new SandboxException(
                        Kind.FAILED,
                        "A container starts but cannot run commands: "
                                + Failures.quote(result.stderr().text()) + ".");
            }
            return describe(sandbox.protections());
        }
    }

    private ImageName imageOf(SandboxSpec spec) {
        ImageName name;
        try {
            name = spec.image().map(ImageName::parse).orElse(settings.image());
        } catch (IllegalArgumentException e) {
            throw new SandboxException(Kind.UNSUPPORTED, String.valueOf(e.getMessage()));
        }
        if (name == null) {
            throw new SandboxException(
                    Kind.UNSUPPORTED,
                    "The docker backend needs an image. Name one in the sandbox's spec or in the 'image' setting.");
        }
        return name;
    }

    /** Looks for the engine until it has found one, since a desktop's may start after the application. */
    private synchronized Connection connection() {
        if (connection == null) {
            Engine engine = new Engine(Discovery.onThisMachine().find(settings), settings.timeout());
            connection = new Connection(engine, new Images(engine, settings.pull()));
        }
        return connection;
    }

    private static Probe describe(Set<Protection> inForce) {
        List<String> missing = Arrays.stream(Protection.values())
                .filter(protection -> !inForce.contains(protection))
                .map(Protection::id)
                .toList();
        if (missing.isEmpty()) {
            return Probe.usable(inForce);
        }
        List<String> remedies = new ArrayList<>();
        if (!inForce.containsAll(List.of(Protection.MEMORY_LIMIT, Protection.PROCESS_LIMIT, Protection.CPU_LIMIT))) {
            remedies.add(
                    "For limits, give the engine cgroups with swap accounting (version 2, delegated, if it is rootless).");
        }
        if (!inForce.containsAll(List.of(Protection.LANDLOCK, Protection.SECCOMP))) {
            remedies.add(
                    "For Landlock and seccomp, run the engine on Linux 5.13 or newer. gVisor has neither Landlock nor a process limit.");
        }
        return Probe.usable(
                inForce, "Not in force here: " + String.join(", ", missing) + ".", String.join(" ", remedies));
    }

    /** Clean-up is bounded, and half of it would leave an orphan, so an earlier interrupt does not stop it. */
    private static void uninterrupted(Runnable cleanUp) {
        boolean interrupted = Thread.interrupted();
        try {
            cleanUp.run();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
