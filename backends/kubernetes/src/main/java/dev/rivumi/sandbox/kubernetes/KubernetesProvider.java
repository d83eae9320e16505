package dev.rivumi.sandbox.kubernetes;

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
import dev.rivumi.sandbox.guest.backend.Launch;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Creates sandboxes as pods. */
final class KubernetesProvider extends GuestProvider {
    static final String NAME = "kubernetes";

    private record Connection(Cluster cluster, GuestConfigMap guest, PodPolicy policy, EgressCheck egress) {}

    private final KubernetesSettings settings;
    private final UnaryOperator<Pod> hook;
    private volatile Optional<UnverifiedEgress> latestEgressDoubt = Optional.empty();
    private @Nullable Connection connection;
    private boolean closed;

    KubernetesProvider(KubernetesSettings settings, UnaryOperator<Pod> hook) {
        super(NAME);
        this.settings = settings;
        this.hook = hook;
    }

    /** With no settings it reads no configuration and sends nothing: whatever cluster kubectl points at is not ours to try. */
    @Override
    public Probe probe() {
        if (settings.image() == null) {
            return Probe.unusable(
                    "The kubernetes backend is not configured.",
                    "Give it the settings 'image' and 'namespace'; see docs/backends/kubernetes.md.");
        }
        SandboxSpec spec = SandboxSpec.builder()
                .lifetime(Duration.ofMinutes(10))
                .memoryBytes(256 << 20)
                .cpus(1)
                .allowWithout(Protection.EGRESS_DENIED)
                .build();
        Probe probe = tryOut(spec, Command.of(PodPolicy.GUEST, "build-id"), "See docs/backends/kubernetes.md.");
        return latestEgressDoubt
                .filter(doubt -> probe.isUsable())
                .map(doubt -> describe(probe.protections(), doubt))
                .orElse(probe);
    }

    /** The wait for the pod to go, a creation in progress before it, and the two calls that may begin as it ends. */
    @Override
    public Duration destroyTimeout() {
        return settings.timeout().plus(Cluster.LONGEST_CALL.multipliedBy(3));
    }

    @Override
    protected boolean hasImages() {
        return true;
    }

    @Override
    protected Sandbox start(Launch launch) throws IOException {
        String image = launch.spec().image().orElse(settings.image());
        if (image == null) {
            throw SandboxException.withRemedy(
                    Kind.UNSUPPORTED, "The kubernetes backend needs an image.", "Name one in the 'image' setting.");
        }
        Connection connected = connection();
        connected.guest().ensure(connected.cluster());
        SandboxPod pod = new SandboxPod(
                connected.cluster(), settings, launch, connected.policy().sandbox(launch.spec(), image));
        Sandbox sandbox = pod.start(hook, connected.egress());
        latestEgressDoubt = pod.egressDoubt();
        return sandbox;
    }

    @Override
    protected Optional<List<SandboxInfo>> find(Map<String, String> labels) {
        return Optional.of(PodLabels.list(connection().cluster(), labels));
    }

    @Override
    protected void destroyLeftover(String id, Deadline deadline) {
        connection().cluster().remove(PodLabels.podName(id), PodLabels::isSandbox, settings.timeout());
    }

    @Override
    protected synchronized void release() {
        closed = true;
        if (connection != null) {
            connection.cluster().close();
            connection = null;
        }
    }

    @Override
    protected String remedyFor(Set<Protection> missing) {
        return "A pod cannot ask for a process limit, so set the kubelets' podPidsLimit. Landlock needs Linux 5.13 or newer, and not gVisor.";
    }

    private synchronized Connection connection() {
        if (closed) {
            throw new SandboxException(Kind.FAILED, "This provider is closed. Load another.");
        }
        if (connection == null) {
            GuestConfigMap guest = new GuestConfigMap(settings.architecture());
            PodPolicy policy = new PodPolicy(settings, guest.name());
            Cluster cluster = Cluster.find(settings);
            connection = new Connection(
                    cluster, guest, policy, new EgressCheck(cluster, new EgressTrial(cluster, settings, policy, hook)));
        }
        return connection;
    }

    private Probe describe(Set<Protection> inForce, UnverifiedEgress doubt) {
        return settings.denyIp()
                ? Probe.usable(
                        inForce,
                        doubt.reason() + " So sandboxes have no IP sockets, and no tunnel.",
                        "For loopback, package routes and agents inside the sandbox, have manifests/network-policy.yaml enforced.")
                : Probe.usable(inForce, doubt.reason(), doubt.remedy());
    }
}
