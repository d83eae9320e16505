package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.GuestConnector;
import dev.rivumi.sandbox.guest.backend.Launch;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** One sandbox: its pod, and the guest that is started there. It may be destroyed at any point. */
final class SandboxPod {
    /** Kubernetes gives the workspace to root, and git refuses a repository in a folder of another user. */
    private static final Map<String, String> TRUST_WORKSPACE = Map.of("GIT_CONFIG_PARAMETERS", "'safe.directory=*'");

    private final Cluster cluster;
    private final Settings settings;
    private final SandboxSpec spec;
    private final OwnPod pod;
    private final Launch launch;
    private volatile Optional<PodState> ending = Optional.empty();
    private Optional<String> egressDoubt = Optional.empty();

    SandboxPod(Cluster cluster, Settings settings, Launch launch, Pod asked) {
        this.cluster = cluster;
        this.settings = settings;
        this.spec = launch.spec();
        this.pod = new OwnPod(cluster, settings, asked);
        this.launch = launch;
    }

    Sandbox start(UnaryOperator<Pod> hook, EgressCheck egress) throws IOException {
        launch.onDestroy(deadline -> pod.close());
        Pod running = launch.provision(() -> pod.create(hook)).awaitRunning();
        Survey survey = Survey.parse(Exec.ask(cluster, pod.name(), settings.timeout(), "survey"));
        GuestConnector connector = launch.connector()
                .protections(Admission.enforced(spec, running))
                .imageDigest(new PodState(running)
                        .imageDigest()
                        .orElseThrow(() -> Failures.of(
                                Kind.FAILED,
                                "The node did not report the digest of the image.",
                                "Use a container runtime that does.")))
                .variables(TRUST_WORKSPACE)
                .variables(survey.variables())
                .patience(settings.timeout())
                .outOfMemoryCounter("/sys/fs/cgroup/memory.events")
                .outOfMemoryCounter("/sys/fs/cgroup/memory/memory.oom_control")
                .outOfMemory(this::ranOutOfMemory);
        egressDoubt = survey.networked() ? doubt(egress, running) : Optional.empty();
        if (egressDoubt.isEmpty()) {
            connector.protections(Set.of(Protection.EGRESS_DENIED));
        } else if (settings.denyIp()) {
            connector.denyIpSockets();
        } else if (spec.required().contains(Protection.EGRESS_DENIED)) {
            throw Failures.of(Kind.UNSUPPORTED, egressDoubt.get(), EgressCheck.REMEDY);
        }
        Exec guest = new Exec(cluster, pod.name());
        return connector.lastWords(() -> lastWords(guest)).connect(guest.stdout(), guest.stdin());
    }

    /** Returns, once it has started, why its network does not count as closed, if it does not. */
    Optional<String> egressDoubt() {
        return egressDoubt;
    }

    /** A trial that cannot be held, as under a full quota, stops the sandbox only if there is no other way to deny egress. */
    private Optional<String> doubt(EgressCheck egress, Pod running) {
        try {
            return egress.doubt(running);
        } catch (SandboxException e) {
            if (!settings.denyIp() || e.kind() == Kind.INTERRUPTED) {
                throw e;
            }
            return Optional.of("Egress is not verifiably denied, as its trial failed. " + e.getMessage());
        }
    }

    private boolean ranOutOfMemory() {
        return ending().filter(PodState::ranOutOfMemory).isPresent();
    }

    private String lastWords(Exec guest) {
        return guest.stderr()
                + ending().map(state -> state.ending().orElse("The pod still runs, so the connection to it was lost."))
                        .orElse("The pod was deleted.");
    }

    /** Remembered, since a pod that is being evicted is soon gone. */
    private Optional<PodState> ending() {
        if (ending.isEmpty()) {
            ending = pod.awaitEnding();
        }
        return ending;
    }
}
