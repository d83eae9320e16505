package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Creates sandboxes as pods. */
final class KubernetesProvider implements SandboxProvider {
    static final String NAME = "kubernetes";

    private record Connection(Cluster cluster, GuestMap guest, PodPolicy policy, EgressCheck egress) {}

    private record Started(Sandbox sandbox, Optional<String> egressDoubt) {}

    private final Settings settings;
    private final UnaryOperator<Pod> hook;
    private final Map<String, SandboxPod> live = new ConcurrentHashMap<>();
    private @Nullable Connection connection;
    private boolean closed;

    KubernetesProvider(Settings settings, UnaryOperator<Pod> hook) {
        this.settings = settings;
        this.hook = hook;
    }

    @Override
    public String name() {
        return NAME;
    }

    /** With no settings it reads no configuration and sends nothing: whatever cluster kubectl points at is not ours to try. */
    @Override
    public Probe probe() {
        if (settings.image() == null) {
            return Probe.unusable(
                    "The kubernetes backend is not configured.",
                    "Give it the settings 'image' and 'namespace'; see docs/backends/kubernetes.md.");
        }
        try {
            Started started = start(SandboxSpec.builder()
                    .lifetime(Duration.ofMinutes(10))
                    .memoryBytes(256 << 20)
                    .cpus(1)
                    .allowWithout(Protection.EGRESS_DENIED)
                    .build());
            started.sandbox().close();
            return describe(started);
        } catch (RuntimeException e) {
            return Failures.probe(e);
        }
    }

    @Override
    public Sandbox create(SandboxSpec spec) {
        if (!spec.mounts().isEmpty()) {
            throw Failures.of(
                    Kind.UNSUPPORTED,
                    "The kubernetes backend mounts nothing from the host.",
                    "Put the files in the image, or add a volume with the pod hook.");
        }
        return start(spec).sandbox();
    }

    @Override
    public void destroy(String id) {
        SandboxPod own = live.get(id);
        if (own != null) {
            own.destroy();
        } else if (Labels.isStorable(id)) {
            Failures.uninterrupted(
                    () -> connection().cluster().remove(Labels.podName(id), Labels::isSandbox, settings.timeout()));
        }
    }

    @Override
    public Optional<List<SandboxInfo>> list(Map<String, String> labels) {
        return Optional.of(Labels.list(connection().cluster(), labels));
    }

    /** The wait for the pod to go, a creation in progress before it, and the two calls that may begin as it ends. */
    @Override
    public Duration destroyTimeout() {
        return settings.timeout().plus(Cluster.LONGEST_CALL.multipliedBy(3));
    }

    /** Destroys them all at once, so that a silent cluster costs one timeout and not one for each. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        List<CompletableFuture<Void>> removals = live.values().stream()
                .map(pod -> CompletableFuture.runAsync(
                        pod::destroy, work -> new Thread(work, "rivumi-kubernetes-close").start()))
                .toList();
        try {
            CompletableFuture.allOf(removals.toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof SandboxException failure ? failure : e;
        } finally {
            disconnect();
        }
    }

    private Started start(SandboxSpec spec) {
        String image = spec.image().orElse(settings.image());
        if (image == null) {
            throw Failures.of(
                    Kind.UNSUPPORTED, "The kubernetes backend needs an image.", "Name one in the 'image' setting.");
        }
        Connection connected = connection();
        connected.guest().ensure(connected.cluster());
        SandboxPod pod = new SandboxPod(
                connected.cluster(),
                settings,
                spec,
                connected.policy().sandbox(spec, image),
                gone -> live.remove(spec.id(), gone));
        register(spec.id(), pod);
        try {
            return new Started(pod.start(hook, connected.egress()), pod.egressDoubt());
        } catch (RuntimeException e) {
            try {
                pod.destroy();
            } catch (SandboxException notDestroyed) {
                e.addSuppressed(notDestroyed);
            }
            throw e;
        }
    }

    private synchronized void register(String id, SandboxPod pod) {
        checkOpen();
        if (live.putIfAbsent(id, pod) != null) {
            throw OwnPod.nameInUse(Labels.podName(id));
        }
    }

    private synchronized Connection connection() {
        if (connection == null) {
            checkOpen();
            GuestMap guest = new GuestMap(settings.architecture());
            PodPolicy policy = new PodPolicy(settings, guest.name());
            Cluster cluster = Cluster.find(settings);
            connection = new Connection(
                    cluster, guest, policy, new EgressCheck(cluster, new Canaries(cluster, settings, policy, hook)));
        }
        return connection;
    }

    private synchronized void disconnect() {
        if (connection != null) {
            connection.cluster().close();
            connection = null;
        }
    }

    private synchronized void checkOpen() {
        if (closed) {
            throw new SandboxException(Kind.FAILED, "This provider is closed. Load another.");
        }
    }

    private Probe describe(Started started) {
        Set<Protection> inForce = started.sandbox().protections();
        if (started.egressDoubt().isPresent()) {
            return settings.denyIp()
                    ? Probe.usable(
                            inForce,
                            started.egressDoubt().get() + " So sandboxes have no IP sockets, and no tunnel.",
                            "For loopback, package routes and agents inside the sandbox, have manifests/network-policy.yaml enforced.")
                    : Probe.usable(inForce, started.egressDoubt().get(), EgressCheck.REMEDY);
        }
        List<String> missing = Arrays.stream(Protection.values())
                .filter(protection -> !inForce.contains(protection))
                .map(Protection::id)
                .toList();
        return Probe.usable(
                inForce,
                "Not in force here: " + String.join(", ", missing) + ".",
                "A pod cannot ask for a process limit, so set the kubelets' podPidsLimit. Landlock needs Linux 5.13 or newer, and not gVisor.");
    }
}
