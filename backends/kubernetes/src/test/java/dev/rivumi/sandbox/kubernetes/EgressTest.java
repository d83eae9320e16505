package dev.rivumi.sandbox.kubernetes;

import static dev.rivumi.sandbox.kubernetes.TestCluster.provider;
import static dev.rivumi.sandbox.kubernetes.TestCluster.refusal;
import static dev.rivumi.sandbox.kubernetes.TestCluster.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Pods that have a network. Only canaries are ever dialled. */
@Tag("kubernetes")
class EgressTest {
    private static final String OPEN_A_SOCKET = "python3 -c 'import socket; socket.socket(); print(\"opened\")'";
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    private final AtomicInteger canaries = new AtomicInteger();

    @Test
    void aNetworkThatEnforcesNothingIsRefused() {
        try (SandboxProvider provider = provider("open", this::countCanaries);
                KubernetesClient admin = TestCluster.admin("open")) {
            SandboxException refusal = refusal(provider, SandboxSpec.builder());
            Probe probe = provider.probe();

            assertThat(refusal.kind()).isEqualTo(Kind.UNSUPPORTED);
            assertThat(refusal).hasMessageContainingAll("reached a canary pod", "open-network=deny-ip");
            assertThat(probe.protections()).contains(Protection.NON_ROOT).doesNotContain(Protection.EGRESS_DENIED);
            assertThat(probe.reason()).contains("reached a canary pod");
            assertThat(canaries).as("one trial serves the node").hasValue(2);
            assertThat(admin.pods().list().getItems()).isEmpty();
        }
    }

    @Test
    void withTheOptInItHasNoIpSocketsAndNoTunnel() {
        try (SandboxProvider provider = provider("open", "open-network", "deny-ip");
                Sandbox sandbox = provider.create(SandboxSpec.builder().build())) {
            assertThat(sandbox.protections()).contains(Protection.EGRESS_DENIED);
            assertThat(sandbox.canTunnel()).isFalse();
            assertThat(sh(sandbox, OPEN_A_SOCKET)).contains("Address family not supported");
        }
    }

    @Test
    void theOptInAlsoCoversATrialThatCannotBeHeld() {
        UnaryOperator<Pod> breakCanaries = pod -> {
            if (pod.getMetadata().getName().startsWith("rivumi-canary-")) {
                pod.getSpec().getContainers().get(0).setImage("");
            }
            return pod;
        };
        try (SandboxProvider strict = provider("enforced", breakCanaries);
                SandboxProvider optedIn = provider("enforced", breakCanaries, "open-network", "deny-ip");
                Sandbox sandbox = optedIn.create(SandboxSpec.builder().build())) {
            assertThat(refusal(strict, SandboxSpec.builder())).hasMessageContaining("image");
            assertThat(sh(sandbox, OPEN_A_SOCKET)).contains("Address family not supported");
        }
    }

    @Test
    void anEnforcedPolicyIsAcceptedUntilAnotherAllowsEgress() {
        NetworkPolicy allowAll = new NetworkPolicyBuilder()
                .withNewMetadata()
                .withName("allow-all")
                .endMetadata()
                .withNewSpec()
                .withNewPodSelector()
                .endPodSelector()
                .addNewEgress()
                .endEgress()
                .endSpec()
                .build();
        try (SandboxProvider provider = provider("enforced", this::countCanaries);
                KubernetesClient admin = TestCluster.admin("enforced")) {
            try (Sandbox sandbox = provider.create(SandboxSpec.builder().build())) {
                assertThat(canaries).hasValue(2);
                assertThat(sandbox.protections()).contains(Protection.EGRESS_DENIED);
                assertThat(sandbox.canTunnel()).isTrue();
                assertThat(sh(sandbox, "ls /sys/class/net; " + OPEN_A_SOCKET)).contains("eth0", "opened\n");
            }
            admin.resource(allowAll).create();
            try {
                assertThat(refusal(provider, SandboxSpec.builder()))
                        .hasMessageContaining("NetworkPolicy allow-all allows it some egress");
            } finally {
                admin.resource(allowAll).delete();
            }
        }
    }

    @Test
    void aCanaryThatNobodyCanReachProvesNothing() {
        UnaryOperator<Pod> deafen = pod -> {
            // The canary then listens on its own loopback.
            pod.getSpec().getContainers().get(0).setEnv(List.of(new EnvVar("POD_IP", "127.0.0.1", null)));
            return countCanaries(pod);
        };
        try (SandboxProvider provider = provider("open", deafen)) {
            for (int sandboxes = 0; sandboxes < 2; sandboxes++) {
                assertThat(refusal(provider, SandboxSpec.builder()))
                        .hasMessageContaining("one canary pod could not reach another");
            }
            assertThat(canaries).as("one trial serves both").hasValue(2);
        }
    }

    @Test
    void sandboxesThatWaitForASlowTrialAreAllToldItsCause() {
        UnaryOperator<Pod> strandCanaries = pod -> {
            if (pod.getMetadata().getName().startsWith("rivumi-canary-")) {
                pod.getSpec().setNodeSelector(Map.of("pool", "none"));
            }
            return countCanaries(pod);
        };
        try (SandboxProvider provider = provider("enforced", strandCanaries, "start-timeout", "20")) {
            Supplier<SandboxException> create = () -> refusal(provider, SandboxSpec.builder());
            CompletableFuture<SandboxException> beside =
                    CompletableFuture.supplyAsync(create, task -> new Thread(task).start());

            assertThat(List.of(create.get(), beside.join(), create.get()))
                    .allSatisfy(refusal -> assertThat(refusal)
                            .hasMessageContainingAll(
                                    "trial", "rivumi-canary-", "unschedulable", "node affinity/selector"));
            assertThat(canaries).as("one trial serves all three").hasValue(2);
        }
    }

    /** From another node it could get through where the sandbox is stopped by a broken link, and by no policy. */
    @Test
    void theControlRunsOnTheSandboxesNodeWhereverTheHookWouldHaveIt() {
        // It has no kubelet, so a pod that goes there never starts.
        Node elsewhere = YAML.unmarshal("""
                kind: Node
                metadata: {name: elsewhere, labels: {kubernetes.io/os: linux, kubernetes.io/arch: amd64, pool: other}}
                spec: {taints: [{key: elsewhere, effect: NoSchedule}]}
                status: {allocatable: {cpu: 64, memory: 64Gi, pods: 10}}
                """, Node.class);
        Affinity drawnThere = YAML.unmarshal("""
                nodeAffinity:
                  preferredDuringSchedulingIgnoredDuringExecution:
                    - {weight: 100, preference: {matchExpressions: [{key: pool, operator: Exists}]}}
                """, Affinity.class);
        UnaryOperator<Pod> drawTheControl = pod -> {
            countCanaries(pod);
            if (canaries.get() == 2) {
                pod.getSpec().setAffinity(drawnThere);
                pod.getSpec().getTolerations().add(new Toleration("NoSchedule", "elsewhere", "Exists", null, null));
            }
            return pod;
        };
        try (SandboxProvider provider = provider("enforced", drawTheControl);
                KubernetesClient admin = TestCluster.admin("enforced")) {
            admin.resource(elsewhere).create();
            try (Sandbox sandbox = provider.create(SandboxSpec.builder().build())) {
                assertThat(canaries).hasValue(2);
                assertThat(sandbox.protections()).contains(Protection.EGRESS_DENIED);
            } finally {
                admin.resource(elsewhere).delete();
            }
        }
    }

    private Pod countCanaries(Pod pod) {
        if (pod.getMetadata().getName().startsWith("rivumi-canary-")) {
            canaries.incrementAndGet();
        }
        return pod;
    }
}
