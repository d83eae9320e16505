package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.guest.backend.BackendSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The backend's settings; docs/backends/kubernetes.md explains each.
 *
 * @param kubeconfig the file that names the cluster, if it is not to be discovered
 * @param context the kubeconfig's context, if not its current one
 * @param namespace where pods go, if not in the context's namespace
 * @param image the image of the probe, and of a spec that names none
 * @param pull the pods' image pull policy
 * @param runtimeClass the pods' RuntimeClass
 * @param architecture that of the nodes to use, as Kubernetes names it
 * @param uid the user and group of sandboxes, if not the default or the platform's
 * @param denyIp whether IP sockets are denied where egress denial cannot be verified
 * @param startTimeout the longest that scheduling a pod, pulling its image and starting it may take
 * @param timeout the longest that a pod may leave the host waiting, or take to go
 */
record KubernetesSettings(
        @Nullable Path kubeconfig,
        @Nullable String context,
        @Nullable String namespace,
        @Nullable String image,
        String pull,
        @Nullable String runtimeClass,
        String architecture,
        @Nullable Integer uid,
        boolean denyIp,
        Duration startTimeout,
        Duration timeout) {
    private static final String NAME = "[a-z0-9]([a-z0-9.-]{0,61}[a-z0-9])?";
    private static final List<String> NAMES = List.of(
            "kubeconfig",
            "context",
            "namespace",
            "image",
            "pull",
            "runtime-class",
            "architecture",
            "uid",
            "open-network",
            "start-timeout",
            "timeout");
    private static final Map<String, String> PULL_POLICIES =
            Map.of("missing", "IfNotPresent", "always", "Always", "never", "Never");

    static KubernetesSettings parse(Map<String, String> values) {
        BackendSettings given = BackendSettings.of(KubernetesProvider.NAME, values, NAMES);
        return new KubernetesSettings(
                given.matching("kubeconfig", ".+", "a file").map(Path::of).orElse(null),
                given.matching("context", ".+", "a name").orElse(null),
                given.matching("namespace", NAME, "a name in lower case").orElse(null),
                given.matching("image", "\\S+", "the name of an image").orElse(null),
                given.matching("pull", "missing|always|never", "missing, always or never")
                        .map(PULL_POLICIES::get)
                        .orElse("IfNotPresent"),
                given.matching("runtime-class", NAME, "a name such as gvisor").orElse(null),
                given.matching("architecture", "amd64|arm64", "amd64 or arm64").orElse("amd64"),
                given.positive("uid").orElse(null),
                given.matching("open-network", "refuse|deny-ip", "refuse or deny-ip")
                        .orElse("refuse")
                        .equals("deny-ip"),
                given.seconds("start-timeout", 180),
                given.seconds("timeout", 30));
    }
}
