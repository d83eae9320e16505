package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.Guest;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;

/** The whole of what a pod may see and do. It is valid under the "restricted" Pod Security standard. */
final class PodPolicy {
    static final String CONTAINER = "sandbox";
    static final String GUEST_FOLDER = "/.rivumi";
    static final String GUEST = GUEST_FOLDER + "/" + GuestConfigMap.KEY;
    static final long GRACE_SECONDS = 1;

    private static final long DEFAULT_UID = 1000;
    private static final long SECRETS_BYTES = 4 << 20;

    // Without requests the whole limits would be reserved, though a sandbox mostly waits for its model.
    private static final long MOST_REQUESTED_BYTES = 512 << 20;
    private static final long MOST_REQUESTED_MILLICPUS = 100;

    private final KubernetesSettings settings;
    private final String guestMap;

    PodPolicy(KubernetesSettings settings, String guestMap) {
        this.settings = settings;
        this.guestMap = guestMap;
    }

    /** Returns the pod of a sandbox. Its main process ends when the supervisor does, and so when the host is gone. */
    Pod sandbox(SandboxSpec spec, String image) {
        // The supervisor keeps the exact lifetime. These clocks start earlier, and stand behind it.
        Duration deadline = spec.lifetime().plus(settings.startTimeout());
        PodBuilder pod = pod(PodLabels.podName(spec.id()), PodLabels.of(spec), deadline);
        ContainerBuilder container =
                container(image, Guest.holdCommand(GUEST, deadline), spec.memoryBytes(), millicpus(spec));
        // Only a folder in memory has a size that is enforced at once, and not by a later eviction.
        folders(spec).forEach((folder, bytes) -> {
            String volume = "rivumi" + folder.replace('/', '-');
            container.addNewVolumeMount().withName(volume).withMountPath(folder).endVolumeMount();
            pod.editSpec()
                    .addNewVolume()
                    .withName(volume)
                    .withNewEmptyDir()
                    .withMedium("Memory")
                    .withNewSizeLimit(bytes.toString())
                    .endEmptyDir()
                    .endVolume()
                    .endSpec();
        });
        return pod.editSpec().withContainers(container.build()).endSpec().build();
    }

    /** Returns a pod that only ever runs the guest, to try a sandbox's network against. It is collected with that sandbox. */
    Pod canary(Pod sandbox, List<String> command, Duration lifetime) {
        Container container = container(sandbox.getSpec().getContainers().get(0).getImage(), command, 64 << 20, 500)
                // Next to nothing, so that it fits on a node that sandboxes have filled.
                .editResources()
                .withRequests(resources(16 << 20, 10))
                .endResources()
                .addNewEnv()
                .withName("POD_IP")
                .withNewValueFrom()
                .withNewFieldRef("v1", "status.podIP")
                .endValueFrom()
                .endEnv()
                .build();
        return pod("rivumi-canary-" + UUID.randomUUID(), EgressTrial.LABELS, lifetime)
                .editMetadata()
                .addNewOwnerReference()
                .withApiVersion("v1")
                .withKind("Pod")
                .withName(sandbox.getMetadata().getName())
                .withUid(sandbox.getMetadata().getUid())
                .endOwnerReference()
                .endMetadata()
                .editSpec()
                .withContainers(container)
                .endSpec()
                .build();
    }

    /** Returns the pod, bound for the node of a sandbox. */
    static Pod beside(Pod sandbox, Pod pod) {
        return new PodBuilder(pod)
                .editSpec()
                .editOrNewAffinity()
                .editOrNewPodAffinity()
                .addNewRequiredDuringSchedulingIgnoredDuringExecution()
                .withTopologyKey("kubernetes.io/hostname")
                .withNewLabelSelector()
                .addToMatchLabels(
                        PodLabels.ID, sandbox.getMetadata().getLabels().get(PodLabels.ID))
                .endLabelSelector()
                .endRequiredDuringSchedulingIgnoredDuringExecution()
                .endPodAffinity()
                .endAffinity()
                .endSpec()
                .build();
    }

    static boolean hasDefaultUid(Pod pod) {
        PodSecurityContext security = pod.getSpec().getSecurityContext();
        return security != null && Objects.equals(security.getRunAsUser(), DEFAULT_UID);
    }

    /** Returns the pod for a platform to give a uid to. It still refuses to run as root. */
    static Pod withoutUid(Pod pod) {
        return new PodBuilder(pod)
                .editSpec()
                .editSecurityContext()
                .withRunAsUser(null)
                .withRunAsGroup(null)
                .endSecurityContext()
                .endSpec()
                .build();
    }

    /** Returns the size of each writable folder. */
    static Map<String, Long> folders(SandboxSpec spec) {
        Map<String, Long> folders = new TreeMap<>(Map.of(Sandbox.SECRETS, SECRETS_BYTES));
        List.of(Sandbox.WORKSPACE, Sandbox.HOME, "/tmp", "/dev/shm")
                .forEach(folder -> folders.put(folder, spec.diskBytes()));
        return folders;
    }

    static long millicpus(SandboxSpec spec) {
        return Math.round(spec.cpus() * 1000);
    }

    private PodBuilder pod(String name, Map<String, String> labels, Duration deadline) {
        long uid = settings.uid() == null ? DEFAULT_UID : settings.uid();
        return new PodBuilder()
                .withNewMetadata()
                .withName(name)
                .withLabels(labels)
                .endMetadata()
                .withNewSpec()
                .withRestartPolicy("Never")
                .withActiveDeadlineSeconds(deadline.toSeconds() + 1)
                .withTerminationGracePeriodSeconds(GRACE_SECONDS)
                .withAutomountServiceAccountToken(false)
                .withEnableServiceLinks(false)
                .withRuntimeClassName(settings.runtimeClass())
                .withNodeSelector(Map.of("kubernetes.io/os", "linux", "kubernetes.io/arch", settings.architecture()))
                .withHostname("sandbox")
                // A look-up then fails at once, instead of waiting for a server that it cannot reach.
                .withDnsPolicy("None")
                .withNewDnsConfig()
                .withNameservers("127.0.0.1")
                .endDnsConfig()
                .withNewSecurityContext()
                .withRunAsNonRoot(true)
                .withRunAsUser(uid)
                .withRunAsGroup(uid)
                .withNewSeccompProfile()
                .withType("RuntimeDefault")
                .endSeccompProfile()
                .endSecurityContext()
                .addNewVolume()
                .withName("rivumi-guest")
                .withNewConfigMap()
                .withName(guestMap)
                .withDefaultMode(0555)
                .endConfigMap()
                .endVolume()
                .endSpec();
    }

    private ContainerBuilder container(String image, List<String> command, long memoryBytes, long millicpus) {
        return new ContainerBuilder()
                .withName(CONTAINER)
                .withImage(image)
                .withImagePullPolicy(PodImage.isId(image) ? "Never" : settings.pull())
                .withCommand(command)
                .withWorkingDir("/")
                // This is a writable file on the node's disk. Here Landlock closes it, as most images' /root does.
                .withTerminationMessagePath("/root/termination-log")
                .withNewSecurityContext()
                .withAllowPrivilegeEscalation(false)
                .withReadOnlyRootFilesystem(true)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .endSecurityContext()
                .withNewResources()
                .withLimits(resources(memoryBytes, millicpus))
                .withRequests(resources(
                        Math.min(memoryBytes, MOST_REQUESTED_BYTES), Math.min(millicpus, MOST_REQUESTED_MILLICPUS)))
                .endResources()
                .addNewVolumeMount()
                .withName("rivumi-guest")
                .withMountPath(GUEST_FOLDER)
                .withReadOnly(true)
                .endVolumeMount();
    }

    private static Map<String, Quantity> resources(long memoryBytes, long millicpus) {
        return Map.of("memory", new Quantity(Long.toString(memoryBytes)), "cpu", new Quantity(millicpus + "m"));
    }
}
