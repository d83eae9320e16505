package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.guest.backend.Deadline;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Finds out whether the cluster enforces its network policies, by having a new sandbox try to reach a pod of ours. A
 * second such pod is the control: unless it gets through before and after, the sandbox's failure shows nothing. It runs
 * on the sandbox's node, or a broken link between two nodes would pass for an enforced policy.
 */
final class Canaries {
    /** As in manifests/network-policy.yaml. */
    static final String PORT = "7357";

    static final Map<String, String> LABELS = Map.of(Labels.ROLE, "canary");

    private static final Duration DIAL_TIME = Duration.ofSeconds(3);

    /** A network plugin may take a while to apply a policy to a new pod. */
    private static final Duration CONTROL_TIME = Duration.ofSeconds(10);

    private static final Duration TRIAL_TIME = Duration.ofMinutes(2);

    enum Outcome {
        BLOCKED,
        REACHED,
        NO_CONTROL
    }

    private final Cluster cluster;
    private final Settings settings;
    private final PodPolicy policy;
    private final UnaryOperator<Pod> hook;

    Canaries(Cluster cluster, Settings settings, PodPolicy policy, UnaryOperator<Pod> hook) {
        this.cluster = cluster;
        this.settings = settings;
        this.policy = policy;
        this.hook = hook;
    }

    /** Returns how long a canary lives, and so how long a trial can usefully take. */
    Duration lifetime() {
        return settings.startTimeout().plus(TRIAL_TIME);
    }

    Outcome tryFrom(Pod sandbox) {
        Duration lifetime = lifetime();
        List<String> answer = Exec.podCommand("answer", "$(POD_IP)", PORT, Long.toString(lifetime.toMillis()));
        try (OwnPod target = new OwnPod(cluster, settings, policy.canary(sandbox, answer, lifetime));
                OwnPod control = new OwnPod(cluster, settings, policy.canary(sandbox, answer, lifetime))) {
            target.create(hook);
            control.create(pod -> PodPolicy.beside(sandbox, hook.apply(pod)));
            String address = target.awaitRunning().getStatus().getPodIP();
            String node = control.awaitRunning().getSpec().getNodeName();
            if (!node.equals(sandbox.getSpec().getNodeName())) {
                return Outcome.NO_CONTROL;
            }
            Deadline deadline = Deadline.after(CONTROL_TIME);
            while (!reaches(control.name(), address)) {
                if (!deadline.pause(Cluster.PAUSE)) {
                    return Outcome.NO_CONTROL;
                }
            }
            if (reaches(sandbox.getMetadata().getName(), address)) {
                return Outcome.REACHED;
            }
            return reaches(control.name(), address) ? Outcome.BLOCKED : Outcome.NO_CONTROL;
        }
    }

    private boolean reaches(String pod, String address) {
        String answer = Exec.ask(
                cluster,
                pod,
                settings.timeout().plus(DIAL_TIME),
                "dial",
                address,
                PORT,
                Long.toString(DIAL_TIME.toMillis()));
        return switch (answer) {
            case "reached" -> true;
            case "unreached" -> false;
            default ->
                throw Failures.of(
                        Kind.FAILED,
                        "The guest in pod " + pod + " did not say whether it reached the canary.",
                        "Try again.");
        };
    }
}
