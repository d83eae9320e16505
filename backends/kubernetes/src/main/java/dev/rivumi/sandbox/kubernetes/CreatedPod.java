package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.guest.backend.Deadline;
import dev.rivumi.sandbox.guest.backend.Interrupts;
import dev.rivumi.sandbox.guest.backend.Launch;
import dev.rivumi.sandbox.internal.SandboxThreads;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.UnaryOperator;

/** One pod that this process creates, from then to its removal. */
final class CreatedPod implements AutoCloseable {
    /** Tells this pod from another of its name, also when the answer to its creation was lost. */
    private static final String MARK = "rivumi.dev/creation";

    private static final Duration STATUS_LAG = Duration.ofSeconds(10);

    private final Cluster cluster;
    private final KubernetesSettings settings;
    private final Pod asked;
    private final String mark = UUID.randomUUID().toString();
    private Pod adjusted;
    private boolean mayExist;

    CreatedPod(Cluster cluster, KubernetesSettings settings, Pod asked) {
        this.cluster = cluster;
        this.settings = settings;
        this.asked = asked;
        this.adjusted = asked;
    }

    String name() {
        return asked.getMetadata().getName();
    }

    CreatedPod create(UnaryOperator<Pod> hook) {
        adjusted = Objects.requireNonNull(hook.apply(new PodBuilder(asked).build()), "The pod hook returned null.");
        PodAudit.check(asked, adjusted, "the pod hook");
        Pod marked = new PodBuilder(adjusted)
                .editMetadata()
                .withNamespace(cluster.namespace())
                .addToAnnotations(MARK, mark)
                .endMetadata()
                .build();
        if (settings.uid() != null || !PodPolicy.hasDefaultUid(marked)) {
            send(marked);
        } else if (cluster.assignsUids()) {
            send(PodPolicy.withoutUid(marked));
        } else {
            sendWithAnyUid(marked);
        }
        return this;
    }

    /** Returns the pod as the cluster runs it. */
    Pod awaitRunning(Deadline deadline) {
        while (true) {
            PodState state = state().orElseThrow(this::destroyedEarly);
            PodAudit.check(asked, state.pod(), "the cluster's admission webhooks");
            PodAudit.checkNothingInjected(adjusted, state.pod());
            Optional<SandboxException> failure = state.failureToStart();
            if (failure.isPresent()) {
                throw failure.get();
            }
            if (state.isRunning()) {
                return state.pod();
            }
            if (!deadline.pause(Cluster.PAUSE)) {
                throw state.lateToStart(settings.startTimeout());
            }
        }
    }

    /** Returns the names of the variables that the cluster's webhooks have set in the running pod. */
    Set<String> injectedVariables(Pod running) {
        return PodAudit.injectedVariables(adjusted, running, cluster::keysOfConfigMap);
    }

    /** Returns the status once it says why the pod ended, which is a little after the fact, or nothing if the pod has gone. */
    Optional<PodState> awaitEnding() {
        Deadline deadline = Deadline.after(STATUS_LAG);
        Optional<PodState> state = state();
        while (state.filter(known -> known.ending().isEmpty()).isPresent() && deadline.pause(Cluster.PAUSE)) {
            state = state();
        }
        return state;
    }

    /** Returns once the pod is confirmed gone. */
    @Override
    public void close() {
        if (mayExist) {
            Interrupts.despite(() -> cluster.remove(name(), this::isThis, settings.timeout()));
        }
    }

    /** A platform such as OpenShift refuses a uid outside the namespace's range, and gives one to a pod that names none. */
    private void sendWithAnyUid(Pod pod) {
        try {
            send(pod);
        } catch (SandboxException refusal) {
            if (!ClusterFailures.isRefusedAdmission(refusal)) {
                throw refusal;
            }
            send(PodPolicy.withoutUid(pod));
            if (state().filter(PodState::hasUid).isEmpty()) {
                throw refusal;
            }
            cluster.noteThatItAssignsUids();
        }
    }

    private void send(Pod pod) {
        Interrupts.check();
        mayExist = true;
        // A retry finds the name taken by the first try.
        if (createDespiteInterrupts(pod).isEmpty() && state().isEmpty()) {
            throw Launch.idInUse(asked.getMetadata().getLabels().getOrDefault(PodLabels.ID, name()));
        }
    }

    /** The client would stop waiting but not sending, and the pod could then appear after it was confirmed gone. */
    private Optional<Pod> createDespiteInterrupts(Pod pod) {
        try {
            return CompletableFuture.supplyAsync(
                            () -> cluster.create("a pod", pod),
                            work -> SandboxThreads.start("rivumi-pod-creation", work))
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof SandboxException known ? known : e;
        }
    }

    private Optional<PodState> state() {
        return cluster.pod(name()).filter(this::isThis).map(PodState::new);
    }

    private boolean isThis(Pod pod) {
        return mark.equals(pod.getMetadata().getAnnotations().get(MARK));
    }

    private SandboxException destroyedEarly() {
        return new SandboxException(Kind.FAILED, "Pod " + name() + " was deleted while it was starting.");
    }
}
