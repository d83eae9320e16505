package dev.rivumi.sandbox.microvm;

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
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Creates sandboxes that are virtual machines, on either monitor. */
final class VmProvider implements SandboxProvider {
    /** The kernel takes a while to take back a large machine's memory. */
    private static final Duration DESTROY_TIMEOUT = Duration.ofSeconds(15);

    /** Shared by all providers, so that a disk is hashed once. Only the operator names images. */
    private static final Map<Path, Image> IMAGES = new ConcurrentHashMap<>();

    private final Settings settings;
    private final Monitor monitor;
    private final Map<String, Vm> live = new ConcurrentHashMap<>();
    private volatile boolean closed;

    VmProvider(Settings settings, Monitor monitor) {
        this.settings = settings;
        this.monitor = monitor;
    }

    @Override
    public String name() {
        return settings.backend;
    }

    @Override
    public Probe probe() {
        try (Sandbox sandbox =
                create(SandboxSpec.builder().memoryBytes(128 << 20).cpus(1).build())) {
            CommandResult result = sandbox.run(Command.of("true").withTimeout(settings.timeout));
            return result.succeeded()
                    ? Probe.usable(sandbox.protections())
                    : Probe.unusable(
                            "On the image's root disk, 'true' exited " + result.exitCode() + ".", Image.REMEDY);
        } catch (RuntimeException e) {
            return Unavailable.probe(e, monitor.advice());
        }
    }

    @Override
    public Sandbox create(SandboxSpec spec) {
        checkInterrupt();
        if (!spec.mounts().isEmpty()) {
            throw new SandboxException(
                    Kind.UNSUPPORTED,
                    "The " + name() + " backend cannot mount the host's files. Put them in the image.");
        }
        Image image = image(spec);
        Vm vm = new Vm(settings, records(), spec, gone -> live.remove(spec.id(), gone));
        if (live.putIfAbsent(spec.id(), vm) != null) {
            throw Records.idInUse(spec.id());
        }
        try {
            if (closed) {
                throw new SandboxException(Kind.FAILED, "This provider is closed. Load another.");
            }
            return vm.create(monitor, image);
        } catch (IOException | RuntimeException e) {
            RuntimeException failure = e instanceof RuntimeException known ? known : failure("start a machine", e);
            try {
                vm.destroy();
            } catch (SandboxException notDestroyed) {
                failure.addSuppressed(notDestroyed);
            }
            throw failure;
        }
    }

    @Override
    public void destroy(String id) {
        Vm vm = live.get(id);
        if (vm != null) {
            vm.destroy();
        } else if (Host.isSupported()) {
            Records records = records();
            try {
                records.find(id).ifPresent(orphan -> erase(records, orphan, Set.of()));
            } catch (IOException e) {
                throw failure("read the record of " + id, e);
            }
        }
    }

    @Override
    public Optional<List<SandboxInfo>> list(Map<String, String> labels) {
        checkInterrupt();
        try {
            return Optional.of(records().all().stream()
                    .filter(info -> info.labels().entrySet().containsAll(labels.entrySet()))
                    .toList());
        } catch (IOException e) {
            throw failure("list machines", e);
        }
    }

    @Override
    public Duration destroyTimeout() {
        return DESTROY_TIMEOUT;
    }

    @Override
    public void close() {
        closed = true;
        SandboxException first = null;
        for (Vm vm : List.copyOf(live.values())) {
            try {
                vm.destroy();
            } catch (SandboxException e) {
                if (first == null) {
                    first = e;
                } else {
                    first.addSuppressed(e);
                }
            }
        }
        if (first != null) {
            throw first;
        }
    }

    /** Removes a machine from the host. Half of that would leave an orphan, so an interrupt waits for its end. */
    static void erase(Records records, Records.Entry machine, Set<ProcessHandle> known) {
        boolean interrupted = Thread.interrupted();
        try {
            Sweeper.kill(machine, known, DESTROY_TIMEOUT.minusSeconds(1));
            records.remove(machine);
        } catch (IOException e) {
            throw failure("remove the files of " + machine.info().id(), e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private Image image(SandboxSpec spec) {
        Path folder = spec.image().map(Path::of).orElse(settings.image);
        if (folder == null) {
            throw Unavailable.because("No kernel and root disk are configured.", Image.REMEDY);
        }
        if (!folder.isAbsolute()) {
            throw new SandboxException(
                    Kind.UNSUPPORTED,
                    "For the " + name() + " backend an image is a folder's absolute path, not '" + folder + "'. "
                            + Image.REMEDY);
        }
        return IMAGES.computeIfAbsent(folder, Image::new);
    }

    private Records records() {
        if (!Host.isSupported()) {
            throw Unavailable.because("The " + name() + " backend needs Linux on x86-64.", "Use the docker backend.");
        }
        try {
            return new Records(
                    settings.state != null
                            ? settings.state
                            : Path.of(System.getProperty("java.io.tmpdir"), "rivumi-" + name() + "-" + Host.uid())
                                    .toAbsolutePath());
        } catch (IOException e) {
            throw failure("tell which user this is", e);
        }
    }

    private void checkInterrupt() {
        if (Thread.currentThread().isInterrupted()) {
            throw new SandboxException(Kind.INTERRUPTED, "Interrupted before the " + name() + " backend could act.");
        }
    }

    private static SandboxException failure(String action, Exception cause) {
        Kind kind = Thread.currentThread().isInterrupted() ? Kind.INTERRUPTED : Kind.FAILED;
        return new SandboxException(kind, "Cannot " + action + ": " + cause + ".", cause);
    }
}
