package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.guest.backend.Interrupts;
import dev.rivumi.sandbox.internal.SandboxTexts;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts what went wrong in the operator's terms. Each failure keeps its remedy apart, for the probe. */
final class ClusterFailures {
    private ClusterFailures() {}

    /** Returns whether a rule of the cluster, other than a quota, objected to what was sent. */
    static boolean isRefusedAdmission(SandboxException failure) {
        return failure.getCause() instanceof KubernetesClientException answer
                && Set.of(400, 403, 422).contains(answer.getCode())
                && !String.valueOf(answer.getMessage()).contains("exceeded quota");
    }

    /** Explains a failed call to the API server. */
    static SandboxException ofCall(String action, KubernetesClientException failure) {
        if (Thread.currentThread().isInterrupted()) {
            return Interrupts.failure();
        }
        if (failure.getCode() <= 0) {
            Throwable first = failure;
            while (first.getCause() != null) {
                first = first.getCause();
            }
            return SandboxException.withRemedy(
                    Kind.UNAVAILABLE,
                    "The cluster could not be asked to " + action + ": " + quote(first.toString()),
                    "Check that its API server is up and can be reached from here.",
                    failure);
        }
        Status status = failure.getStatus();
        String said = quote(status != null && status.getMessage() != null ? status.getMessage() : failure.getMessage());
        String refused = "The cluster refused to " + action + ": " + said;
        if (said.contains("exceeded quota")) {
            return SandboxException.withRemedy(
                    Kind.FAILED,
                    "The namespace's quota has no room to " + action + ": " + said,
                    "Raise the ResourceQuota, lower the sandbox's limits, or run fewer at once.",
                    failure);
        }
        if (failure.getCode() == 401) {
            return SandboxException.withRemedy(Kind.UNAVAILABLE, refused, "Renew the credentials.", failure);
        }
        if (failure.getCode() == 403 && (said.contains(" cannot ") || said.equals("Forbidden."))) {
            return SandboxException.withRemedy(
                    Kind.UNAVAILABLE, refused, "Check the namespace, and apply manifests/rbac.yaml in it.", failure);
        }
        return SandboxException.withRemedy(
                Kind.FAILED,
                refused,
                failure.getCode() == 429 || failure.getCode() >= 500
                        ? "Try again later."
                        : "Change the settings, the pod hook or the namespace to suit.",
                failure);
    }

    /** Returns text from the cluster, which a sandbox may have had a hand in, as one short and printable sentence. */
    static String quote(@Nullable String text) {
        return SandboxTexts.quote(String.valueOf(text)) + ".";
    }
}
