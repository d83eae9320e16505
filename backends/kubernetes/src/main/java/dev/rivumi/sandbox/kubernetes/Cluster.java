package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.guest.backend.Deadline;
import dev.rivumi.sandbox.guest.backend.Interrupts;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** One namespace of one cluster. Every call is bounded, and fails with a {@link SandboxException}. Thread-safe. */
final class Cluster implements AutoCloseable {
    private static final int REQUEST_MILLIS = 10_000;
    private static final int RETRIES = 2;

    /** Every try of one call, and the pauses between them. */
    static final Duration LONGEST_CALL =
            Duration.ofMillis((RETRIES + 1L) * REQUEST_MILLIS).plusSeconds(1);

    /** Waits poll, since a watch would need more rights and a connection each. */
    static final Duration PAUSE = Duration.ofMillis(100);

    private final KubernetesClient client;
    private volatile boolean assignsUids;

    private Cluster(Config config) {
        config.setRequestTimeout(REQUEST_MILLIS);
        config.setRequestRetryBackoffLimit(RETRIES);
        // Named, since the application may have another transport on its class path.
        client = new KubernetesClientBuilder()
                .withHttpClientFactory(new OkHttpClientFactory())
                // At TRACE it would log each request's credentials, and each pod's variables.
                .withHttpClientBuilderConsumer(http -> http.addOrReplaceInterceptor("HttpLogging", null))
                .withConfig(config)
                .build();
    }

    /** Reads the configuration, and sends nothing. */
    static Cluster find(KubernetesSettings settings) {
        try {
            Config config = configuration(settings);
            String context = settings.context();
            if (context != null
                    && (config.getCurrentContext() == null
                            || !context.equals(config.getCurrentContext().getName()))) {
                throw SandboxException.unavailable(
                        "The kubeconfig has no context '" + context + "'.", "Correct the 'context' setting.");
            }
            if (settings.namespace() != null) {
                config.setNamespace(settings.namespace());
            }
            if (config.getNamespace() == null) {
                throw SandboxException.unavailable(
                        "The kubeconfig names no namespace for sandboxes.", "Give the 'namespace' setting.");
            }
            return new Cluster(config);
        } catch (SandboxException e) {
            throw e;
        } catch (RuntimeException e) {
            // A parser's message quotes the file, which holds credentials.
            throw SandboxException.unavailable(
                    "The kubeconfig, or a certificate that it names, cannot be read ("
                            + e.getClass().getSimpleName() + ").",
                    "Try it with kubectl.");
        }
    }

    /** Given no cluster, the client would try a well-known address. That is never wanted. */
    private static Config configuration(KubernetesSettings settings) {
        Path file = settings.kubeconfig();
        if (file != null && !Files.isRegularFile(file)) {
            throw SandboxException.unavailable(
                    "There is no kubeconfig at " + file + ".", "Correct the 'kubeconfig' setting.");
        }
        Config config = file != null
                ? Config.fromKubeconfig(settings.context(), file.toFile())
                : Config.autoConfigure(settings.context());
        if (config.getMasterUrl().startsWith(Config.empty().getMasterUrl().replaceFirst("/$", ""))
                && config.getCurrentContext() == null) {
            throw SandboxException.unavailable(
                    "No cluster is configured.",
                    "Give the 'kubeconfig' or 'context' setting, set KUBECONFIG, or run in a pod.");
        }
        return config;
    }

    String namespace() {
        return client.getNamespace();
    }

    /** Returns whether the namespace has been seen to refuse the default uid, and to assign one of its own. */
    boolean assignsUids() {
        return assignsUids;
    }

    void noteThatItAssignsUids() {
        assignsUids = true;
    }

    boolean isRunning(Pod pod) {
        return pod(pod.getMetadata().getName())
                .map(PodState::new)
                .filter(state -> state.isRunning() && state.ending().isEmpty())
                .isPresent();
    }

    Set<String> keysOfConfigMap(String name) {
        ConfigMap map =
                call("read a ConfigMap", api -> api.configMaps().withName(name).get());
        if (map == null) {
            throw SandboxException.withRemedy(
                    Kind.UNSUPPORTED,
                    "The cluster's admission webhooks gave the sandbox the variables of the missing ConfigMap " + name
                            + ".",
                    "Turn that injection off for the sandboxes' namespace.");
        }
        return map.getData().keySet();
    }

    /** @param action what is asked for, as in "list pods" */
    <T> T call(String action, Function<KubernetesClient, T> call) {
        Interrupts.check();
        try {
            return call.apply(client);
        } catch (KubernetesClientException e) {
            throw ClusterFailures.ofCall(action, e);
        }
    }

    /** Returns what was created, or nothing if the name is taken. */
    <T extends HasMetadata> Optional<T> create(String what, T resource) {
        return call("create " + what, api -> {
            try {
                return Optional.of(api.resource(resource).create());
            } catch (KubernetesClientException e) {
                if (e.getStatus() != null
                        && "AlreadyExists".equals(e.getStatus().getReason())) {
                    return Optional.empty();
                }
                throw e;
            }
        });
    }

    /** Lists it, since a get takes any 404 for an absence, even that of a proxy which has lost the cluster. */
    Optional<Pod> pod(String name) {
        return call(
                "describe a pod",
                api -> api.pods().withField("metadata.name", name).list().getItems().stream()
                        .findFirst());
    }

    /**
     * Deletes the pod of that name, if it is the one meant, and returns once it has gone. The grace period is never 0:
     * the API server would forget the pod at once, while its processes still ran.
     */
    void remove(String name, Predicate<Pod> meant, Duration timeout) {
        Deadline deadline = Deadline.after(timeout);
        do {
            Pod pod = pod(name).filter(meant).orElse(null);
            if (pod == null) {
                return;
            }
            if (pod.getMetadata().getDeletionTimestamp() == null) {
                call(
                        "delete a pod",
                        api -> api.pods()
                                .withName(name)
                                .withGracePeriod(PodPolicy.GRACE_SECONDS)
                                .delete());
            }
        } while (deadline.pause(PAUSE));
        throw SandboxException.withRemedy(
                Kind.TIMED_OUT,
                "The cluster has not confirmed within " + timeout.toSeconds() + " s that pod " + name + " has gone.",
                "Its node may be out of reach, or a finalizer may hold it.");
    }

    @Override
    public void close() {
        client.close();
    }
}
