package dev.rivumi.sandbox.kubernetes;

import static dev.rivumi.sandbox.kubernetes.TestCluster.provider;
import static dev.rivumi.sandbox.kubernetes.TestCluster.refusal;
import static dev.rivumi.sandbox.kubernetes.TestCluster.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.Guest;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceQuotaBuilder;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.node.v1.RuntimeClassBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.PodResource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a pod is like, and what is said when it fails, in a namespace that enforces the "restricted" standard. */
@Tag("kubernetes")
class PodTest {
    private static final String NAMESPACE = "loopback";

    private final String id = UUID.randomUUID().toString();
    private final SandboxSpec.Builder spec = SandboxSpec.builder().id(id);

    @AutoClose
    final KubernetesClient admin = TestCluster.admin(NAMESPACE);

    @AutoClose
    final SandboxProvider provider = provider(NAMESPACE);

    @Test
    void aSandboxHasItsImageAndNothingOfTheClusterAndLogsNothing() {
        Sandbox sandbox = provider.create(spec.build());
        sandbox.write(List.of(SandboxFile.of("file", "private\n")));

        assertThat(sh(sandbox, "cat file; git init -q && git status --short")).isEqualTo("private\n?? file\n");
        assertThat(sh(sandbox, "env"))
                .contains("JAVA_HOME=/opt/jdk", "HOME=/home/sandbox")
                .doesNotContain("KUBERNETES_");
        assertThat(sh(sandbox, "ls /run/secrets")).contains("No such file");
        assertThat(
                        sh(
                                sandbox,
                                "for f in /proc/1/fd/1 /root/termination-log /.rivumi/guest; do echo x >$f && echo wrote; done"))
                .doesNotContain("wrote");
        assertThat(pod().getLog()).isEmpty();
        assertThat(pod().get().getStatus().getContainerStatuses().get(0).getImageID())
                .endsWith(sandbox.imageDigest().orElseThrow());
    }

    /** On version 2 cgroups, a kill by the kernel would be the end of the whole container. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "python3 -c \"b'x' * (1 << 30)\"",
                "for i in 1 2 3 4; do python3 -c \"import time; x = b'x' * (200 << 20); time.sleep(60)\" & done; wait",
                "cat /dev/zero >/tmp/greedy"
            })
    void aGreedyCommandIsEndedBeforeTheKernelKillsAnything(String greedy) {
        Sandbox sandbox = provider.create(spec.memoryBytes(512 << 20).build());
        RunningCommand bystander = sandbox.start(Command.of("sleep", "600"));

        assertThat(sandbox.run(Command.of("sh", "-c", greedy)).outOfMemory()).isTrue();

        assertThat(sh(sandbox, "rm -f /tmp/greedy; cat /sys/fs/cgroup/memory/memory.oom_control"))
                .contains("\noom_kill 0\n");
        assertThat(sh(sandbox, "python3 -c \"print(len(b'x' * (300 << 20)) >> 20)\""))
                .isEqualTo("300\n");
        assertThat(bystander.result()).isNotDone();
    }

    @Test
    void aLargeProcessThatSpawnsAnotherIsNotCountedTwice() {
        Sandbox sandbox = provider.create(spec.memoryBytes(512 << 20).build());
        // The child shares its parent's memory for as long as it waits for the FIFO to open.
        String spawn = """
                mkfifo fifo; (sleep 3; echo >fifo) & python3 -c "
                import os
                held = b'x' * (250 << 20)
                os.posix_spawn('/bin/true', ['true'], {}, file_actions=[(os.POSIX_SPAWN_OPEN, 0, 'fifo', os.O_RDONLY, 0)])
                print('spawned')"
                """;

        assertThat(sh(sandbox, spawn)).isEqualTo("spawned\n");
    }

    @Test
    void whereThePlatformAssignsTheUidNoSettingIsNeeded() {
        try (SandboxProvider assigned = provider("assigned");
                SandboxProvider insisting = provider("assigned", "uid", "1000")) {
            for (int pods = 0; pods < 2; pods++) {
                Sandbox sandbox = assigned.create(SandboxSpec.builder().build());

                assertThat(sh(sandbox, "id -u; touch a ~/b /tmp/c; git init -q && git status --short"))
                        .isEqualTo("1000680000\n?? a\n");
                assertThat(sandbox.protections()).contains(Protection.NON_ROOT);
            }
            assertThat(refusal(insisting, spec)).hasMessageContaining("must be in the ranges");
        }
    }

    @Test
    void variablesThatTheClusterInjectsAreWithheldAndThoseOfTheHookAreNot() {
        UnaryOperator<Pod> hook = pod -> new PodBuilder(pod)
                .editSpec()
                .editFirstContainer()
                .addNewEnv()
                .withName("OWN")
                .withValue("from the hook")
                .endEnv()
                .addNewEnv()
                .withName("OWN_NAME")
                .withNewValueFrom()
                .withNewFieldRef(null, "metadata.name")
                .endValueFrom()
                .endEnv()
                .endContainer()
                .endSpec()
                .build();
        try (SandboxProvider assigned = provider("assigned", hook);
                KubernetesClient there = TestCluster.admin("assigned")) {
            Sandbox sandbox = assigned.create(spec.build());

            assertThat(there.pods()
                            .withName(PodLabels.podName(id))
                            .get()
                            .getSpec()
                            .getContainers()
                            .get(0)
                            .toString())
                    .contains("INJECTED_KEY", "injected-settings");
            assertThat(sh(sandbox, "env; cat /proc/[0-9]*/environ"))
                    .contains("OWN=from the hook", "OWN_NAME=rivumi-sandbox-", "JAVA_HOME=/opt/jdk")
                    .doesNotContain("INJECTED");
        }
    }

    @Test
    void anImageNeedsNoShell() {
        Sandbox sandbox = provider.create(spec.image("localhost/pause:test").build());

        assertThat(sandbox.run(Command.of(PodPolicy.GUEST, "build-id")).stdout().text())
                .startsWith(Guest.buildId());
    }

    @Test
    void theHookAndTheRuntimeClassReachThePod() {
        admin.resource(new RuntimeClassBuilder()
                        .withNewMetadata()
                        .withName(id)
                        .endMetadata()
                        .withHandler("runc")
                        .build())
                .create();
        Map<String, String> settings = TestCluster.settings(NAMESPACE, "runtime-class", id);
        // snippet hook
        UnaryOperator<Pod> hook = pod -> {
            pod.getSpec().getTolerations().add(new Toleration("NoSchedule", "sandboxes", "Exists", null, null));
            return pod;
        };
        SandboxProvider hooked = new KubernetesProviderFactory(hook).open(settings);
        // end snippet
        try (hooked) {
            hooked.create(spec.build());
            assertThat(pod().get().getSpec().getTolerations())
                    .extracting(Toleration::getKey)
                    .contains("sandboxes");
            assertThat(pod().get().getSpec().getRuntimeClassName()).isEqualTo(id);
        }
    }

    @Test
    void theNamespaceReallyEnforcesTheRestrictedStandard() {
        UnaryOperator<Pod> root = pod -> new PodBuilder(pod)
                .editSpec()
                .editSecurityContext()
                .withRunAsNonRoot(false)
                .endSecurityContext()
                .endSpec()
                .build();
        try (SandboxProvider hooked = provider(NAMESPACE, root)) {
            assertThat(refusal(hooked, spec)).hasMessageContaining("violates PodSecurity \"restricted");
        }
    }

    @Test
    void anotherProvidersIdIsRefusedAndItsPodUnharmed() {
        Sandbox sandbox = provider.create(spec.build());
        try (SandboxProvider other = provider(NAMESPACE)) {
            assertThat(refusal(other, spec)).hasMessageContaining("in use");
        }
        assertThat(sh(sandbox, "echo alive")).isEqualTo("alive\n");
    }

    @Test
    void unschedulable() {
        UnaryOperator<Pod> nowhere = pod -> new PodBuilder(pod)
                .editSpec()
                .addToNodeSelector("pool", "none")
                .endSpec()
                .build();
        try (SandboxProvider hooked = provider(NAMESPACE, nowhere, "start-timeout", "8")) {
            assertThat(refusal(hooked, spec))
                    .hasMessageContainingAll("unschedulable", "didn't match Pod's node affinity/selector");
        }
        assertThat(pod().get()).isNull();
    }

    @Test
    void imagePull() {
        // Nothing listens there, on the node's own loopback.
        assertThat(refusal(provider, spec.image("127.0.0.1:5000/missing:1")))
                .hasMessageContaining("The image 127.0.0.1:5000/missing:1 could not be pulled");
        assertThat(pod().get()).isNull();
    }

    @Test
    void quota() {
        var quota = admin.resource(new ResourceQuotaBuilder()
                .withNewMetadata()
                .withName("small")
                .endMetadata()
                .withNewSpec()
                .addToHard("limits.memory", new Quantity("1Gi"))
                .endSpec()
                .build());
        quota.create();
        try {
            await().atMost(Duration.ofMinutes(2))
                    .ignoreExceptions()
                    .until(() -> !quota.get().getStatus().getUsed().isEmpty());
            assertThat(refusal(provider, spec)).hasMessageContainingAll("quota has no room", "limits.memory=1Gi");
        } finally {
            quota.delete();
        }
    }

    @Test
    void eviction() {
        Sandbox sandbox = provider.create(spec.build());

        assertThatThrownBy(() -> sandbox.run(
                        Command.of("sh", "-c", "echo; sleep 600").withListener((stderr, bytes) -> pod().evict())))
                .isInstanceOfSatisfying(
                        SandboxException.class, e -> assertThat(e.kind()).isEqualTo(Kind.GONE))
                .hasMessageContaining("The pod was evicted");
    }

    @Test
    void destructionThatIsNotConfirmedFails() {
        Sandbox sandbox = provider.create(spec.build());
        pod().edit(pod -> new PodBuilder(pod)
                .editMetadata()
                .addToFinalizers("example.com/hold")
                .endMetadata()
                .build());
        try (SandboxProvider reaper = provider(NAMESPACE, "timeout", "2")) {
            assertThatThrownBy(() -> reaper.destroy(id)).hasMessageContaining("has not confirmed");
        } finally {
            pod().patch(PatchContext.of(PatchType.JSON_MERGE), "{\"metadata\": {\"finalizers\": null}}");
        }
        sandbox.close();
        assertThat(pod().get()).isNull();
    }

    @Test
    void aGuestThatIsNotThisBuildsIsRefused() {
        var map = admin.resource(new ConfigMapBuilder()
                .withNewMetadata()
                .withName(new GuestConfigMap("amd64").name())
                .endMetadata()
                .withImmutable(true)
                .addToBinaryData("guest", "AAAA")
                .build());
        map.delete();
        map.create();
        try {
            assertThat(refusal(provider, spec)).hasMessageContaining("does not hold this build's guest");
        } finally {
            map.delete();
        }
    }

    @Test
    void aNamespaceWithoutTheRoleSaysSo() {
        try (SandboxProvider elsewhere = provider(NAMESPACE, "namespace", "default")) {
            Probe probe = elsewhere.probe();

            assertThat(probe.isUsable()).isFalse();
            assertThat(probe.remedy()).contains("rbac.yaml");
        }
    }

    private PodResource pod() {
        return admin.pods().withName(PodLabels.podName(id));
    }
}
