package dev.rivumi.sandbox.docker;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.backend.Deadline;
import dev.rivumi.sandbox.guest.backend.GuestProvider;
import dev.rivumi.sandbox.guest.backend.Interrupts;
import dev.rivumi.sandbox.guest.backend.Launch;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Creates sandboxes as containers. */
final class DockerProvider extends GuestProvider {
    static final String NAME = "docker";

    private static final String ADVICE = "Check that 'docker run' works with the same engine, image and runtime.";

    private record Connection(Engine engine, Images images) {}

    private final DockerSettings settings;
    private @Nullable Connection connection;

    DockerProvider(DockerSettings settings) {
        super(NAME);
        this.settings = settings;
    }

    /** Without a default image it starts the guest in an empty one, which shows as much about the engine. */
    @Override
    public Probe probe() {
        SandboxSpec.Builder spec = SandboxSpec.builder().lifetime(Duration.ofMinutes(10));
        Command trial = Command.of(ContainerPolicy.GUEST, "build-id");
        if (settings.image() != null) {
            return tryOut(spec.build(), trial, ADVICE);
        }
        try {
            Images images = connection().images();
            ResolvedImage empty = images.createEmpty();
            try {
                return tryOut(spec.image(empty.pinned().toString()).build(), trial, ADVICE);
            } finally {
                Interrupts.despite(() -> images.remove(empty));
            }
        } catch (RuntimeException e) {
            return Probe.failed(e, ADVICE);
        }
    }

    @Override
    public Duration destroyTimeout() {
        return settings.timeout().plusSeconds(1);
    }

    @Override
    protected boolean hasImages() {
        return true;
    }

    @Override
    protected Sandbox start(Launch launch) throws IOException {
        ImageName name = imageOf(launch.spec());
        Images images = connection().images();
        return new Container(connection().engine(), launch).start(images, images.resolve(name), settings);
    }

    @Override
    protected Optional<List<SandboxInfo>> find(Map<String, String> labels) {
        return Optional.of(ContainerLabels.list(connection().engine(), labels));
    }

    @Override
    protected void destroyLeftover(String id, Deadline deadline) {
        ContainerRemoval.confirm(connection().engine(), Container.nameOf(id), null, deadline);
    }

    @Override
    protected String remedyFor(Set<Protection> missing) {
        List<String> remedies = new ArrayList<>();
        if (!Collections.disjoint(
                missing, Set.of(Protection.MEMORY_LIMIT, Protection.PROCESS_LIMIT, Protection.CPU_LIMIT))) {
            remedies.add(
                    "For limits, give the engine cgroups with swap accounting (version 2, delegated, if it is rootless).");
        }
        if (!Collections.disjoint(missing, Set.of(Protection.LANDLOCK, Protection.SECCOMP))) {
            remedies.add(
                    "For Landlock and seccomp, run the engine on Linux 5.13 or newer. gVisor has neither Landlock nor a process limit.");
        }
        return String.join(" ", remedies);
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
            Engine engine = new Engine(EngineDiscovery.onThisMachine().find(settings), settings.timeout());
            connection = new Connection(engine, new Images(engine, settings.pull()));
        }
        return connection;
    }
}
