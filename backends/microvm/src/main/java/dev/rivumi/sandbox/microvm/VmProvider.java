package dev.rivumi.sandbox.microvm;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.backend.Deadline;
import dev.rivumi.sandbox.guest.backend.GuestProvider;
import dev.rivumi.sandbox.guest.backend.HostProcesses;
import dev.rivumi.sandbox.guest.backend.Launch;
import dev.rivumi.sandbox.guest.backend.RecordFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Creates sandboxes that are virtual machines, on either monitor. */
final class VmProvider extends GuestProvider {
    /** The kernel takes a while to take back a large machine's memory. */
    private static final Duration DESTROY_TIMEOUT = Duration.ofSeconds(15);

    /** Shared by all providers, so that a disk is hashed once. Only the operator names images. */
    private static final Map<Path, VmImage> IMAGES = new ConcurrentHashMap<>();

    private final VmSettings settings;
    private final VmMonitor monitor;

    VmProvider(VmSettings settings, VmMonitor monitor) {
        super(settings.backend);
        this.settings = settings;
        this.monitor = monitor;
    }

    @Override
    public Probe probe() {
        return tryOut(
                SandboxSpec.builder().memoryBytes(128 << 20).cpus(1).build(),
                Command.of("true"),
                ("Check the image. On a slow host, raise the 'timeout' setting. " + monitor.advice()).strip());
    }

    @Override
    public Duration destroyTimeout() {
        return DESTROY_TIMEOUT;
    }

    @Override
    protected boolean hasImages() {
        return true;
    }

    @Override
    protected Sandbox start(Launch launch) throws IOException {
        VmImage image = image(launch.spec());
        return new Vm(settings, state(), launch).create(monitor, image);
    }

    @Override
    protected Optional<List<SandboxInfo>> find(Map<String, String> labels) throws IOException {
        return Optional.of(state().records.list());
    }

    @Override
    protected void destroyLeftover(String id, Deadline deadline) throws IOException {
        Optional<RecordFolder.Entry> left =
                VmHost.isSupported() ? state().records.find(id) : Optional.empty();
        if (left.isPresent()) {
            state().erase(left.get(), Set.of(), deadline);
        }
    }

    private VmImage image(SandboxSpec spec) {
        Path folder = spec.image().map(Path::of).orElse(settings.image);
        if (folder == null) {
            throw SandboxException.unavailable("No kernel and root disk are configured.", VmImage.REMEDY);
        }
        if (!folder.isAbsolute()) {
            throw new SandboxException(
                    Kind.UNSUPPORTED,
                    "For the " + name() + " backend an image is a folder's absolute path, not '" + folder + "'. "
                            + VmImage.REMEDY);
        }
        return IMAGES.computeIfAbsent(folder, VmImage::new);
    }

    private VmRecords state() throws IOException {
        if (!VmHost.isSupported()) {
            throw SandboxException.unavailable(
                    "The " + name() + " backend needs Linux on x86-64.", "Use the docker backend.");
        }
        Path temporary = Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
        return new VmRecords(
                settings.state != null
                        ? settings.state
                        : temporary.resolve("rivumi-" + name() + "-" + HostProcesses.uid()));
    }
}
