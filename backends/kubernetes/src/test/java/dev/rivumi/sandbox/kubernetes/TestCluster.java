package dev.rivumi.sandbox.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** The cluster of scripts/suites/kubernetes. Providers get a token with only the rights of manifests/rbac.yaml. */
final class TestCluster {
    static final String IMAGE = "localhost/sandbox:test";

    private TestCluster() {}

    /** @param namespace loopback, open or enforced, after what the network does there; or assigned, which changes pods */
    static Map<String, String> settings(String namespace, String... more) {
        Map<String, String> settings =
                new HashMap<>(Map.of("kubeconfig", kubeconfig(namespace).toString(), "image", IMAGE, "timeout", "90"));
        for (int i = 0; i < more.length; i += 2) {
            settings.put(more[i], more[i + 1]);
        }
        return settings;
    }

    static SandboxProvider provider(String namespace, String... more) {
        return SandboxProviders.load("kubernetes", settings(namespace, more));
    }

    static SandboxProvider provider(String namespace, UnaryOperator<Pod> hook, String... more) {
        return new KubernetesProviderFactory(hook).open(settings(namespace, more));
    }

    static KubernetesClient admin(String namespace) {
        Config config = Config.fromKubeconfig(kubeconfig("admin").toFile());
        config.setNamespace(namespace);
        return new KubernetesClientBuilder().withConfig(config).build();
    }

    static String sh(Sandbox sandbox, String script) {
        CommandResult result = sandbox.run(Command.of("sh", "-c", script));
        return result.stdout().text() + result.stderr().text();
    }

    static SandboxException refusal(SandboxProvider provider, SandboxSpec.Builder spec) {
        SandboxException refusal = catchThrowableOfType(
                SandboxException.class, () -> provider.create(spec.build()).close());
        assertThat(refusal).as("the refusal").isNotNull();
        return refusal;
    }

    private static Path kubeconfig(String name) {
        return Path.of(
                Objects.requireNonNull(System.getProperty("rivumi.kubernetes.cluster"), "Run scripts/test kubernetes."),
                name);
    }
}
