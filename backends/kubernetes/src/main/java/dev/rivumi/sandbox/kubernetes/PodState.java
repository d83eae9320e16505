package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.SecurityContext;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads what a pod's status says. */
record PodState(Pod pod) {
    private static final String SEE_EVENTS = "The namespace's events may say more.";

    boolean isRunning() {
        return state().map(ContainerState::getRunning).isPresent();
    }

    PodImage image(String asked) {
        return PodImage.of(
                asked,
                pod.getSpec().getContainers().get(0).getImage(),
                container().map(ContainerStatus::getImageID).orElse(""));
    }

    boolean hasUid() {
        return Optional.ofNullable(pod.getSpec().getContainers().get(0).getSecurityContext())
                .map(SecurityContext::getRunAsUser)
                .or(() ->
                        Optional.ofNullable(pod.getSpec().getSecurityContext()).map(PodSecurityContext::getRunAsUser))
                .isPresent();
    }

    /** Returns why a pod that is starting never will. One that is unschedulable may yet get a new node. */
    Optional<SandboxException> failureToStart() {
        return ending().map(ending -> SandboxException.withRemedy(
                        Kind.FAILED, "Pod " + name() + " did not start. " + ending, SEE_EVENTS))
                .or(() -> state().map(ContainerState::getWaiting).flatMap(this::failure));
    }

    SandboxException lateToStart(Duration waited) {
        return condition("PodScheduled", "False")
                .map(
                        condition -> SandboxException.withRemedy(
                                Kind.FAILED,
                                "Pod " + name() + " was unschedulable for " + waited.toSeconds() + " s: "
                                        + ClusterFailures.quote(condition.getMessage()),
                                "Add or free nodes, run fewer sandboxes, or check the 'architecture' setting and the pod hook."))
                .orElseGet(() -> SandboxException.withRemedy(
                        Kind.FAILED,
                        "Pod " + name() + " did not start within " + waited.toSeconds() + " s.",
                        "If its image is large, raise 'start-timeout'. " + SEE_EVENTS));
    }

    /** Returns why it has ended or is being ended, if it is. */
    Optional<String> ending() {
        return endedByCluster()
                .or(() -> terminated()
                        .map(end -> "Its container ended with status " + end.getExitCode() + ": "
                                + ClusterFailures.quote(
                                        end.getReason() + (end.getMessage() == null ? "" : ", " + end.getMessage()))));
    }

    boolean ranOutOfMemory() {
        return endedByCluster().isEmpty()
                && terminated()
                        .filter(end -> "OOMKilled".equals(end.getReason()))
                        .isPresent();
    }

    private Optional<String> endedByCluster() {
        Optional<PodStatus> status = Optional.ofNullable(pod.getStatus());
        return condition("DisruptionTarget", "True")
                .map(condition -> "The pod was evicted (" + condition.getReason() + "): "
                        + ClusterFailures.quote(condition.getMessage()))
                .or(() -> status.filter(known -> "Failed".equals(known.getPhase()) && known.getReason() != null)
                        .map(failed -> (failed.getReason().equals("Evicted")
                                        ? "The pod was evicted: "
                                        : "Its node ended the pod (" + failed.getReason() + "): ")
                                + ClusterFailures.quote(failed.getMessage())))
                .or(() -> Optional.ofNullable(pod.getMetadata().getDeletionTimestamp())
                        .map(time -> "The pod was deleted."));
    }

    private Optional<SandboxException> failure(ContainerStateWaiting waiting) {
        String reason = String.valueOf(waiting.getReason());
        String said = " (" + reason + "): " + ClusterFailures.quote(waiting.getMessage());
        if (reason.contains("Image") || reason.equals("RegistryUnavailable")) {
            return Optional.of(SandboxException.withRemedy(
                    Kind.FAILED,
                    "The image " + pod.getSpec().getContainers().get(0).getImage() + " could not be pulled" + said,
                    "Check its name, the 'pull' setting and the namespace's pull secrets."));
        }
        return reason.endsWith("Error")
                ? Optional.of(SandboxException.withRemedy(
                        Kind.FAILED, "The container of pod " + name() + " could not be started" + said, SEE_EVENTS))
                : Optional.empty();
    }

    private Optional<PodCondition> condition(String type, String value) {
        return Stream.ofNullable(pod.getStatus())
                .flatMap(status -> status.getConditions().stream())
                .filter(condition -> type.equals(condition.getType()) && value.equals(condition.getStatus()))
                .findFirst();
    }

    private Optional<ContainerStatus> container() {
        return Stream.ofNullable(pod.getStatus())
                .flatMap(status -> status.getContainerStatuses().stream())
                .filter(container -> PodPolicy.CONTAINER.equals(container.getName()))
                .findFirst();
    }

    private Optional<ContainerState> state() {
        return container().map(ContainerStatus::getState);
    }

    private Optional<ContainerStateTerminated> terminated() {
        return state().map(ContainerState::getTerminated);
    }

    private String name() {
        return pod.getMetadata().getName();
    }
}
