package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.SandboxException.Kind;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a namespace's network policies. They add up, so one that allows something undoes the one that denies all. */
final class NetworkPolicies {
    private NetworkPolicies() {}

    /** Returns how they fall short of denying all egress to a pod with these labels, if they do. */
    static Optional<String> gap(List<NetworkPolicy> policies, Map<String, String> labels) {
        List<NetworkPolicy> applying = policies.stream()
                .filter(policy -> policy.getSpec().getPolicyTypes().contains("Egress")
                        && selects(policy.getSpec().getPodSelector(), labels))
                .toList();
        if (applying.isEmpty()) {
            return Optional.of("no NetworkPolicy denies its egress");
        }
        return applying.stream()
                .filter(policy -> !policy.getSpec().getEgress().isEmpty())
                .findFirst()
                .map(policy -> "the NetworkPolicy " + policy.getMetadata().getName() + " allows it some egress");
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
                throw Failures.of(
                        Kind.UNSUPPORTED,
                        "A NetworkPolicy uses the unknown operator " + requirement.getOperator() + ".",
                        "Keep it out of the sandboxes' namespace.");
        };
    }
}
