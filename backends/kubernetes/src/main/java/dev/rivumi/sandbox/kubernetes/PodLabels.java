package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxSpec;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names and marks pods, and finds sandboxes again. A prefix keeps a spec's labels apart from the cluster's. */
final class PodLabels {
    /** The network policies select pods by this. */
    static final String ROLE = "rivumi.dev/role";

    static final String ID = "rivumi.dev/sandbox";

    private static final String SANDBOX = "sandbox";
    private static final String PREFIX = "label.rivumi.dev/";
    private static final Pattern STORABLE = Pattern.compile("[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?");

    private PodLabels() {}

    static String podName(String sandboxId) {
        return "rivumi-sandbox-" + sandboxId;
    }

    private static boolean isStorable(String text) {
        return STORABLE.matcher(text).matches();
    }

    static Map<String, String> of(SandboxSpec spec) {
        Map<String, String> labels = sandboxesWith(spec.labels());
        labels.put(ID, spec.id());
        return labels;
    }

    static boolean isSandbox(Pod pod) {
        return pod.getMetadata()
                .getName()
                .equals(podName(pod.getMetadata().getLabels().getOrDefault(ID, "")));
    }

    /** Pods that have ended are listed too, so that the reaper removes what is left of them. */
    static List<SandboxInfo> list(Cluster cluster, Map<String, String> wanted) {
        if (!Stream.concat(wanted.keySet().stream(), wanted.values().stream()).allMatch(PodLabels::isStorable)) {
            return List.of();
        }
        return cluster
                .call(
                        "list pods",
                        api -> api.pods()
                                .withLabels(sandboxesWith(wanted))
                                .list()
                                .getItems())
                .stream()
                .filter(PodLabels::isSandbox)
                .map(PodLabels::describe)
                .toList();
    }

    private static Map<String, String> sandboxesWith(Map<String, String> given) {
        Map<String, String> labels = new TreeMap<>(Map.of(ROLE, SANDBOX));
        given.forEach((name, value) -> labels.put(PREFIX + name, value));
        return labels;
    }

    private static SandboxInfo describe(Pod pod) {
        Map<String, String> all = pod.getMetadata().getLabels();
        Map<String, String> given = new HashMap<>();
        all.forEach((name, value) -> {
            if (name.startsWith(PREFIX)) {
                given.put(name.substring(PREFIX.length()), value);
            }
        });
        return SandboxInfo.of(
                all.getOrDefault(ID, ""), given, Instant.parse(pod.getMetadata().getCreationTimestamp()));
    }
}
