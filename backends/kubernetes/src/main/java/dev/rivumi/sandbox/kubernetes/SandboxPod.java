package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.GuestConnector;
import dev.rivumi.sandbox.guest.backend.Deadline;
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
    private final KubernetesSettings settings;
    private final SandboxSpec spec;
    private final CreatedPod pod;
    private final Launch launch;
    private final String askedImage;
    private volatile Optional<PodState> ending = Optional.empty();
    private Optional<UnverifiedEgress> egressDoubt = Optional.empty();

    SandboxPod(Cluster cluster, KubernetesSettings settings, Launch launch, Pod asked) {
        this.cluster = cluster;
        this.settings = settings;
        this.spec = launch.spec();
        this.pod = new CreatedPod(cluster, settings, asked);
        this.launch = launch;
        this.askedImage = asked.getSpec().getContainers().get(0).getImage();
    }

    Sandbox start(UnaryOperator<Pod> hook, EgressCheck egress) throws IOException {
        launch.onDestroy(deadline -> pod.close());
        Pod running = launch.provision(() -> pod.create(hook)).awaitRunning(Deadline.after(settings.startTimeout()));
        PodSurvey survey = PodSurvey.parse(
                GuestExec.ask(cluster, pod.name(), settings.timeout(), "survey"), pod.injectedVariables(running));
        PodImage image = new PodState(running).image(askedImage);
        GuestConnector connector = launch.connector()
                .protections(PodAudit.enforced(spec, running))
                .imageDigest(image.digest())
                .exactImage(image.exactName())
                // On version 2 cgroups the kubelet has the limit kill every process of the container.
                .watchMemoryBelowLimit()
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
        } else if (spec.required().contains(Protection.EGRESS_DENIED)
                || egressDoubt.get().finding() == UnverifiedEgress.Finding.NOT_TRIED) {
            throw egressDoubt.get().refusal();
        }
        GuestExec guest = new GuestExec(cluster, pod.name());
        return connector.lastWords(() -> lastWords(guest)).connect(guest.stdout(), guest.stdin());
    }

    /** Returns, once it has started, why its network does not count as closed, if it does not. */
    Optional<UnverifiedEgress> egressDoubt() {
        return egressDoubt;
    }

    private Optional<UnverifiedEgress> doubt(EgressCheck egress, Pod running) {
        Optional<UnverifiedEgress> doubt = egress.doubt(running);
        if (doubt.isEmpty() && !cluster.isRunning(running)) {
            throw SandboxException.withRemedy(
                    Kind.FAILED,
                    "Pod " + pod.name() + " ended while it waited for the trial of its NetworkPolicy.",
                    "Try again: the trial has ended, and later pods need not wait for it.");
        }
        return doubt;
    }

    private boolean ranOutOfMemory() {
        return ending().filter(PodState::ranOutOfMemory).isPresent();
    }

    private String lastWords(GuestExec guest) {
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
