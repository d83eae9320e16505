package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPort;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads a namespace's network policies. They add up, so one that allows something undoes the one that denies all. */
final class NetworkPolicies {
    private NetworkPolicies() {}

    /** Returns how they fall short of denying all egress to a pod with these labels, if they do. */
    static Optional<String> gap(List<NetworkPolicy> policies, Map<String, String> labels) {
        List<NetworkPolicy> applying = applying(policies, "Egress", labels);
        if (applying.isEmpty()) {
            return Optional.of("no NetworkPolicy denies its egress");
        }
        return applying.stream()
                .filter(policy -> !policy.getSpec().getEgress().isEmpty())
                .findFirst()
                .map(policy -> "the NetworkPolicy " + policy.getMetadata().getName() + " allows it some egress");
    }

    /** Whether a canary accepts a pod with these labels. If not, a failure to reach it says nothing about egress. */
    static boolean canaryAccepts(List<NetworkPolicy> policies, Map<String, String> labels) {
        List<NetworkPolicy> applying = applying(policies, "Ingress", EgressTrial.LABELS);
        return applying.isEmpty()
                || applying.stream()
                        .flatMap(policy -> policy.getSpec().getIngress().stream())
                        .anyMatch(rule -> anyOrAll(rule.getFrom(), peer -> isNeighbour(peer, labels))
                                && anyOrAll(rule.getPorts(), NetworkPolicies::isCanaryPort));
    }

    private static List<NetworkPolicy> applying(List<NetworkPolicy> policies, String type, Map<String, String> labels) {
        return policies.stream()
                .filter(policy -> policy.getSpec().getPolicyTypes().contains(type)
                        && selects(policy.getSpec().getPodSelector(), labels))
                .toList();
    }

    /** In a rule, an empty list stands for everything. */
    private static <T> boolean anyOrAll(List<T> entries, Predicate<T> matches) {
        return entries.isEmpty() || entries.stream().anyMatch(matches);
    }

    private static boolean isNeighbour(NetworkPolicyPeer peer, Map<String, String> labels) {
        return peer.getIpBlock() == null
                && peer.getNamespaceSelector() == null
                && selects(peer.getPodSelector(), labels);
    }

    private static boolean isCanaryPort(NetworkPolicyPort port) {
        return (port.getProtocol() == null || port.getProtocol().equals("TCP"))
                && (port.getPort() == null
                        || EgressTrial.PORT.equals(String.valueOf(port.getPort().getValue())));
    }

    private static boolean selects(@Nullable LabelSelector selector, Map<String, String> labels) {
        return selector == null
                || (labels.entrySet().containsAll(selector.getMatchLabels().entrySet())
                        && selector.getMatchExpressions().stream()
                                .allMatch(requirement -> holds(requirement, labels.get(requirement.getKey()))));
    }

    private static boolean holds(LabelSelectorRequirement requirement, @Nullable String value) {
        boolean among = value != null && requirement.getValues().contains(value);
        return switch (requirement.getOperator()) {
            case "In" -> among;
            case "NotIn" -> !among;
            case "Exists" -> value != null;
            case "DoesNotExist" -> value == null;
            default ->
                throw SandboxException.withRemedy(
                        Kind.UNSUPPORTED,
                        "A NetworkPolicy uses the unknown operator " + requirement.getOperator() + ".",
                        "Keep it out of the sandboxes' namespace.");
        };
    }
}
