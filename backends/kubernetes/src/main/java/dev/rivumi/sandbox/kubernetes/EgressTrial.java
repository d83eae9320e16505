package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.guest.backend.Deadline;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Finds out whether the cluster enforces its network policies, by having a new sandbox try to reach a pod of ours. A
 * second such pod is the control: unless it gets through before and after, the sandbox's failure shows nothing. It runs
 * on the sandbox's node, or a broken link between two nodes would pass for an enforced policy.
 */
final class EgressTrial {
    /** As in manifests/network-policy.yaml. */
    static final String PORT = "7357";

    static final Map<String, String> LABELS = Map.of(PodLabels.ROLE, "canary");

    private static final Duration DIAL_TIME = Duration.ofSeconds(3);

    /** A network plugin may take a while to apply a policy to a new pod. */
    private static final Duration CONTROL_TIME = Duration.ofSeconds(10);

    private final Cluster cluster;
    private final KubernetesSettings settings;
    private final PodPolicy policy;
    private final UnaryOperator<Pod> hook;

    EgressTrial(Cluster cluster, KubernetesSettings settings, PodPolicy policy, UnaryOperator<Pod> hook) {
        this.cluster = cluster;
        this.settings = settings;
        this.policy = policy;
        this.hook = hook;
    }

    /** Returns nothing if the sandbox was stopped where the control got through. */
    Optional<UnverifiedEgress> tryFrom(Pod sandbox) {
        // The canaries outlast their start and the slowest dials.
        Duration lifetime =
                settings.startTimeout().plus(CONTROL_TIME).plus(dialTimeout().multipliedBy(4));
        List<String> answer = GuestExec.podCommand("answer", "$(POD_IP)", PORT, Long.toString(lifetime.toMillis()));
        try (CreatedPod target = new CreatedPod(cluster, settings, policy.canary(sandbox, answer, lifetime));
                CreatedPod control = new CreatedPod(cluster, settings, policy.canary(sandbox, answer, lifetime))) {
            target.create(hook);
            control.create(pod -> PodPolicy.beside(sandbox, hook.apply(pod)));
            Deadline started = Deadline.after(settings.startTimeout());
            String address = target.awaitRunning(started).getStatus().getPodIP();
            String node = control.awaitRunning(started).getSpec().getNodeName();
            if (!node.equals(sandbox.getSpec().getNodeName())) {
                return Optional.of(UnverifiedEgress.inconclusive(
                        "the canary pod that was meant for its node was put on " + node,
                        "Let canary pods keep their affinity."));
            }
            Deadline deadline = Deadline.after(CONTROL_TIME);
            while (!reaches(control.name(), address)) {
                if (!deadline.pause(Cluster.PAUSE)) {
                    return unreachable(target, started);
                }
            }
            if (reaches(sandbox.getMetadata().getName(), address)) {
                return Optional.of(
                        UnverifiedEgress.open(
                                "it reached a canary pod in spite of its NetworkPolicy, so the network plugin does not enforce that"));
            }
            return reaches(control.name(), address) ? Optional.empty() : unreachable(target, started);
        }
    }

    private static Optional<UnverifiedEgress> unreachable(CreatedPod target, Deadline started) {
        target.awaitRunning(started); // If it has been evicted, that is the cause.
        return Optional.of(UnverifiedEgress.inconclusive(
                "one canary pod could not reach another",
                "Let canary pods reach each other on port " + PORT + ", as manifests/network-policy.yaml does."));
    }

    private Duration dialTimeout() {
        return settings.timeout().plus(DIAL_TIME);
    }

    private boolean reaches(String pod, String address) {
        String answer =
                GuestExec.ask(cluster, pod, dialTimeout(), "dial", address, PORT, Long.toString(DIAL_TIME.toMillis()));
        return switch (answer) {
            case "reached" -> true;
            case "unreached" -> false;
            default ->
                throw SandboxException.withRemedy(
                        Kind.FAILED,
                        "The guest in pod " + pod + " did not say whether it reached the canary.",
                        "Try again.");
        };
    }
}
