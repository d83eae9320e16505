package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.guest.backend.Deadline;
import dev.rivumi.sandbox.guest.backend.Interrupts;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Verifies that a pod which has a network cannot use it. Thread-safe. */
final class EgressCheck {
    private static final Duration CONCLUSION_STANDS = Duration.ofMinutes(15);
    private static final Duration FAILURE_STANDS = Duration.ofMinutes(1);

    /** What the latest trial showed on one node. Policies are enforced by each node for itself. */
    private static final class NodeFinding {
        final Lock trying = new ReentrantLock(true);
        volatile Deadline expiry = Deadline.after(Duration.ZERO);
        Optional<UnverifiedEgress> doubt = Optional.empty();
        /** The sandboxes that hold or wait for the lock. */
        int users;
    }

    private final Cluster cluster;
    private final EgressTrial trial;
    private final Map<String, NodeFinding> byNode = new HashMap<>();

    EgressCheck(Cluster cluster, EgressTrial trial) {
        this.cluster = cluster;
        this.trial = trial;
    }

    /** Returns why the denial of this running pod's egress is not verified, if it is not. */
    Optional<UnverifiedEgress> doubt(Pod pod) {
        List<NetworkPolicy> policies;
        try {
            policies = cluster.call(
                    "list network policies",
                    api -> api.network().v1().networkPolicies().list().getItems());
        } catch (SandboxException e) {
            return Optional.of(UnverifiedEgress.notTried(e));
        }
        Map<String, String> labels = pod.getMetadata().getLabels();
        return NetworkPolicies.gap(policies, labels)
                .or(() -> NetworkPolicies.canaryAccepts(policies, labels)
                        ? Optional.empty()
                        : Optional.of(
                                "the canary pods' NetworkPolicy would turn it away, so a trial would show nothing"))
                .map(UnverifiedEgress::open)
                .or(() -> doubtOnNodeOf(pod));
    }

    /** Sandboxes that come during a trial share its outcome. Each of a trial's steps is bounded, and so is their wait. */
    private Optional<UnverifiedEgress> doubtOnNodeOf(Pod pod) {
        NodeFinding finding = join(pod.getSpec().getNodeName());
        try {
            finding.trying.lockInterruptibly();
            try {
                if (finding.expiry.hasPassed()) {
                    finding.doubt = tryFrom(pod);
                    boolean conclusive =
                            finding.doubt.map(UnverifiedEgress::isConclusive).orElse(true);
                    finding.expiry = Deadline.after(conclusive ? CONCLUSION_STANDS : FAILURE_STANDS);
                }
                return finding.doubt;
            } finally {
                finding.trying.unlock();
            }
        } catch (InterruptedException e) {
            throw Interrupts.failure();
        } finally {
            leave(finding);
        }
    }

    private Optional<UnverifiedEgress> tryFrom(Pod pod) {
        try {
            return trial.tryFrom(pod);
        } catch (SandboxException e) {
            // A trial that ended with its sandbox says nothing about the node.
            if (e.kind() == Kind.INTERRUPTED || !cluster.isRunning(pod)) {
                throw e;
            }
            return Optional.of(UnverifiedEgress.notTried(e));
        }
    }

    private synchronized NodeFinding join(String node) {
        byNode.values().removeIf(old -> old.users == 0 && old.expiry.hasPassed());
        NodeFinding finding = byNode.computeIfAbsent(node, unseen -> new NodeFinding());
        finding.users++;
        return finding;
    }

    private synchronized void leave(NodeFinding finding) {
        finding.users--;
    }
}
