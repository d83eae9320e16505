package dev.rivumi.sandbox.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxSpec;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvFromSourceBuilder;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PodAuditTest {
    private final SandboxSpec spec = SandboxSpec.builder()
            .id("one")
            .lifetime(Duration.ofSeconds(100))
            .cpus(0.25)
            .build();
    private final Pod asked = new PodPolicy(KubernetesSettings.parse(Map.of()), "guest").sandbox(spec, "image");
    private final Pod got = new PodBuilder(asked).build();

    @Test
    void thePodHasNoTokenNoServiceLinksLimitsAndADeadline() {
        PodAudit.check(asked, got, "nothing");

        assertThat(got.getSpec().getAutomountServiceAccountToken()).isFalse();
        assertThat(got.getSpec().getEnableServiceLinks()).isFalse();
        assertThat(got.getSpec().getActiveDeadlineSeconds()).isEqualTo(100 + 180 + 1);
        assertThat(PodAudit.enforced(spec, got))
                .contains(Protection.MEMORY_LIMIT, Protection.CPU_LIMIT, Protection.DISK_LIMIT);
    }

    static Stream<Arguments> flaws() {
        return Stream.of(
                change("labels", pod -> pod.getMetadata().getLabels().remove(PodLabels.ROLE)),
                change("start the guest", pod -> pod.getSpec().getContainers().add(0, new Container())),
                change(
                        "start the guest",
                        pod -> pod.getSpec().getVolumes().get(0).getConfigMap().setName("other")),
                change("end by itself", pod -> pod.getSpec().setRestartPolicy("Always")),
                change("with its node", pod -> pod.getSpec().setHostNetwork(true)),
                change("with its node", pod -> pod.getSpec().setHostPID(true)),
                change("between containers", pod -> pod.getSpec().setShareProcessNamespace(true)),
                change("token", pod -> pod.getSpec().setAutomountServiceAccountToken(null)),
                change(
                        "token",
                        pod -> pod.getSpec()
                                .getVolumes()
                                .add(new VolumeBuilder()
                                        .withNewProjected()
                                        .addNewSource()
                                        .withNewServiceAccountToken()
                                        .endServiceAccountToken()
                                        .endSource()
                                        .endProjected()
                                        .build())),
                change("privileged", pod -> container(pod).getSecurityContext().setPrivileged(true)),
                change(
                        "capabilities",
                        pod -> container(pod)
                                .getSecurityContext()
                                .getCapabilities()
                                .setAdd(List.of("NET_RAW"))));
    }

    @ParameterizedTest
    @MethodSource("flaws")
    void aFlawedPodIsRefused(String flaw, Consumer<Pod> change) {
        change.accept(got);

        assertThatThrownBy(() -> PodAudit.check(asked, got, "the hook"))
                .hasMessageContainingAll("After the hook", flaw);
    }

    @Test
    void aPodThatHasLostItsRuntimeClassIsRefused() {
        asked.getSpec().setRuntimeClassName("gvisor");

        assertThatThrownBy(() -> PodAudit.check(asked, got, "the hook")).hasMessageContaining("RuntimeClass gvisor");
    }

    static Stream<Arguments> injections() {
        return Stream.of(
                change(
                        "a volume at /vault",
                        pod -> container(pod)
                                .getVolumeMounts()
                                .add(new VolumeMountBuilder()
                                        .withName("v")
                                        .withMountPath("/vault")
                                        .build())),
                change(
                        "the Secret cloud",
                        pod -> container(pod)
                                .getEnvFrom()
                                .add(new EnvFromSourceBuilder()
                                        .withNewSecretRef("cloud", false)
                                        .build())),
                change(
                        "a Secret in KEY",
                        pod -> container(pod)
                                .getEnv()
                                .add(new EnvVarBuilder()
                                        .withName("KEY")
                                        .withNewValueFrom()
                                        .withNewSecretKeyRef("key", "cloud", false)
                                        .endValueFrom()
                                        .build())));
    }

    @ParameterizedTest
    @MethodSource("injections")
    void onlyTheHookMayHandTheSandboxAVolumeOrASecret(String injected, Consumer<Pod> change) {
        change.accept(got);

        PodAudit.checkNothingInjected(got, got);
        assertThatThrownBy(() -> PodAudit.checkNothingInjected(asked, got)).hasMessageContaining(injected);
    }

    static Stream<Arguments> loosenings() {
        return Stream.of(
                change(
                        Protection.MEMORY_LIMIT,
                        pod -> container(pod).getResources().getLimits().put("memory", new Quantity("5Gi"))),
                change(
                        Protection.CPU_LIMIT,
                        pod -> container(pod).getResources().getLimits().remove("cpu")),
                change(
                        Protection.DISK_LIMIT,
                        pod -> container(pod).getSecurityContext().setReadOnlyRootFilesystem(false)),
                change(
                        Protection.DISK_LIMIT,
                        pod -> pod.getSpec().getVolumes().get(1).getEmptyDir().setMedium("")));
    }

    @ParameterizedTest
    @MethodSource("loosenings")
    void aLoosenedLimitIsNotClaimed(Protection lost, Consumer<Pod> change) {
        change.accept(got);

        assertThat(PodAudit.enforced(spec, got))
                .doesNotContain(lost)
                .hasSize(PodAudit.enforced(spec, asked).size() - 1);
    }

    private static Arguments change(Object expected, Consumer<Pod> change) {
        return arguments(expected, change);
    }

    private static Container container(Pod pod) {
        return pod.getSpec().getContainers().get(0);
    }
}
