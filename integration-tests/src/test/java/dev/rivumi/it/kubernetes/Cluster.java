package dev.rivumi.it.kubernetes;

import dev.rivumi.it.BackendScenarios;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The cluster of scripts/suites/kubernetes. Its namespaces are named after what the network does there. */
final class Cluster {
    static final Map<String, String> SETTINGS = Map.of("image", "localhost/sandbox:test", "timeout", "90");

    private Cluster() {}

    static String file(String name) {
        return Objects.requireNonNull(System.getProperty("rivumi.kubernetes.cluster"), "Run scripts/test kubernetes.")
                + "/" + name;
    }

    static Map<String, String> settings(String namespace) {
        Map<String, String> settings = new HashMap<>(SETTINGS);
        settings.put("kubeconfig", file(namespace));
        return settings;
    }

    /** Runs "ctr images" on the node. */
    static void images(String... arguments) {
        Stream<String> ctr =
                Stream.of(file("ctr"), "--address", file("containerd.sock"), "--namespace", "k8s.io", "images");
        BackendScenarios.run(Stream.concat(ctr, Stream.of(arguments)).toArray(String[]::new));
    }

    /** Returns every pod of a namespace, as the cluster's administrator sees it. */
    static List<Pod> pods(String namespace) {
        Config config = Config.fromKubeconfig(new File(file("admin")));
        try (KubernetesClient admin =
                new KubernetesClientBuilder().withConfig(config).build()) {
            return admin.pods().inNamespace(namespace).list().getItems();
        }
    }
}
