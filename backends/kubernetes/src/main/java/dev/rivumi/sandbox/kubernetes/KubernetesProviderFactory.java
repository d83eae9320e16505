package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviderFactory;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Opens the {@code kubernetes} backend. Construct one yourself only to adjust its pods. Immutable. */
public final class KubernetesProviderFactory implements SandboxProviderFactory {
    private final UnaryOperator<Pod> podHook;

    /** Creates the factory that loading the backend by name uses. */
    public KubernetesProviderFactory() {
        this(UnaryOperator.identity());
    }

    /**
     * Creates a factory whose providers pass every pod, canaries included, through a hook before creating it.
     *
     * @param podHook returns the pod to create, with tolerations, pull secrets or volumes, say. It is called on the
     *     creating thread, perhaps on several at once. It must keep the pod's name, labels, RuntimeClass and first container; a pod
     *     that it has made privileged, or given a host namespace or a service-account token, is refused.
     */
    public KubernetesProviderFactory(UnaryOperator<Pod> podHook) {
        this.podHook = Objects.requireNonNull(podHook, "podHook");
    }

    @Override
    public String name() {
        return KubernetesProvider.NAME;
    }

    @Override
    public SandboxProvider open(Map<String, String> settings) {
        return new KubernetesProvider(KubernetesSettings.parse(settings), podHook);
    }
}
