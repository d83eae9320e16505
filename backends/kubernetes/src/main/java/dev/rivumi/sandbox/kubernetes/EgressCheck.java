package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.guest.backend.Interrupts;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Verifies that a pod which has a network cannot use it. Thread-safe. */
final class EgressCheck {
    static final String REMEDY =
            "Apply manifests/network-policy.yaml, and no policy that allows sandboxes more, on a cluster whose"
                    + " network plugin enforces it. Or set open-network=deny-ip, which denies IP sockets and runs the agent beside the sandbox.";

    private static final long TRUSTED_NANOS = Duration.ofMinutes(15).toNanos();

    /** What the canaries showed on one node. Policies are enforced by each node for itself. */
    private static final class Finding {
        final long made = System.nanoTime();
        final Lock trying = new ReentrantLock();
        Canaries.Outcome outcome = Canaries.Outcome.NO_CONTROL;
    }

    private final Cluster cluster;
    private final Canaries canaries;
    private final Map<String, Finding> byNode = new ConcurrentHashMap<>();

    EgressCheck(Cluster cluster, Canaries canaries) {
        this.cluster = cluster;
        this.canaries = canaries;
    }

    /** Returns why the denial of this running pod's egress is not verified, if it is not. */
    Optional<String> doubt(Pod pod) {
        List<NetworkPolicy> policies = cluster.call(
                "list network policies",
                api -> api.network().v1().networkPolicies().list().getItems());
        Map<String, String> labels = pod.getMetadata().getLabels();
        return NetworkPolicies.gap(policies, labels)
                .or(() -> NetworkPolicies.canaryAccepts(policies, labels)
                        ? Optional.empty()
                        : Optional.of(
                                "the canary pods' NetworkPolicy would turn it away, so a trial would show nothing"))
                .or(() -> switch (outcomeOnNodeOf(pod)) {
                    case BLOCKED -> Optional.empty();
                    case REACHED ->
                        Optional.of(
                                "it reached a canary pod in spite of its NetworkPolicy, so the network plugin does not enforce that");
                    case NO_CONTROL ->
                        Optional.of(
                                "one canary pod could not reach another, so the trial of its NetworkPolicy showed nothing");
                })
                .map(cause -> "Egress is not verifiably denied: a sandbox pod has a network, and " + cause + ".");
    }

    private Canaries.Outcome outcomeOnNodeOf(Pod pod) {
        byNode.values().removeIf(old -> System.nanoTime() - old.made > TRUSTED_NANOS);
        Finding finding = byNode.computeIfAbsent(pod.getSpec().getNodeName(), node -> new Finding());
        try {
            if (!finding.trying.tryLock(canaries.lifetime().toMillis(), TimeUnit.MILLISECONDS)) {
                throw Failures.of(
                        Kind.FAILED,
                        "Other sandboxes' trials of the network on node "
                                + pod.getSpec().getNodeName() + " have not ended.",
                        "See why canary pods do not start or cannot reach each other.");
            }
        } catch (InterruptedException e) {
            throw Interrupts.failure();
        }
        try {
            if (finding.outcome == Canaries.Outcome.NO_CONTROL) {
                finding.outcome = canaries.tryFrom(pod);
            }
            return finding.outcome;
        } finally {
            finding.trying.unlock();
        }
    }
}
