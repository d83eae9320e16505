package dev.rivumi.sandbox.kubernetes;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
 * @param uid the user and group of sandboxes
 * @param denyIp whether IP sockets are denied where egress denial cannot be verified
 * @param startTimeout the longest that scheduling a pod, pulling its image and starting it may take
 * @param timeout the longest that a pod may leave the host waiting, or take to go
 */
record Settings(
        @Nullable Path kubeconfig,
        @Nullable String context,
        @Nullable String namespace,
        @Nullable String image,
        String pull,
        @Nullable String runtimeClass,
        String architecture,
        long uid,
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

    static Settings parse(Map<String, String> given) {
        for (String name : given.keySet()) {
            if (!NAMES.contains(name)) {
                throw new IllegalArgumentException(
                        "The kubernetes backend has no setting '" + name + "'. It has " + NAMES + ".");
            }
        }
        return new Settings(
                value(given, "kubeconfig", ".+", "a file").map(Path::of).orElse(null),
                value(given, "context", ".+", "a name").orElse(null),
                value(given, "namespace", NAME, "a name in lower case").orElse(null),
                value(given, "image", "\\S+", "the name of an image").orElse(null),
                value(given, "pull", "missing|always|never", "missing, always or never")
                        .map(PULL_POLICIES::get)
                        .orElse("IfNotPresent"),
                value(given, "runtime-class", NAME, "a name such as gvisor").orElse(null),
                value(given, "architecture", "amd64|arm64", "amd64 or arm64").orElse("amd64"),
                Long.parseLong(value(given, "uid", "[1-9][0-9]{0,8}|1[0-9]{9}", "a number above 0")
                        .orElse("1000")),
                value(given, "open-network", "refuse|deny-ip", "refuse or deny-ip")
                        .orElse("refuse")
                        .equals("deny-ip"),
                seconds(given, "start-timeout", 180),
                seconds(given, "timeout", 30));
    }

    private static Duration seconds(Map<String, String> given, String name, long fallback) {
        return Duration.ofSeconds(value(given, name, "[1-9][0-9]{0,3}", "1 to 9999 seconds")
                .map(Long::parseLong)
                .orElse(fallback));
    }

    private static Optional<String> value(Map<String, String> given, String name, String pattern, String expected) {
        String value = given.get(name);
        if (value != null && !value.matches(pattern)) {
            throw new IllegalArgumentException("The setting '" + name + "' must be " + expected + ".");
        }
        return Optional.ofNullable(value);
    }
}
