package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxSpec;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvFromSource;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.EnvVarSource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges a pod as the hook and the cluster's webhooks have left it, which need not be as it was asked for. */
final class PodAudit {
    private PodAudit() {}

    /** Refuses a pod that has lost something that none may lack. */
    static void check(Pod asked, Pod got, String changedBy) {
        flaw(asked, got).ifPresent(flaw -> {
            throw SandboxException.withRemedy(
                    Kind.UNSUPPORTED,
                    "After " + changedBy + ", the pod " + flaw + ".",
                    "Leave that as the backend made it.");
        });
    }

    /** Refuses a pod in which the cluster has put something within the commands' reach. The hook may do that. */
    static void checkNothingInjected(Pod sent, Pod got) {
        Set<String> injected = exposures(got);
        injected.removeAll(exposures(sent));
        if (!injected.isEmpty()) {
            throw SandboxException.withRemedy(
                    Kind.UNSUPPORTED,
                    "The cluster's admission webhooks gave the sandbox " + String.join(", ", injected) + ".",
                    "Turn that injection off for the sandboxes' namespace.");
        }
    }

    /** Returns the names of the variables that the cluster has added or changed, which commands must not get. */
    static Set<String> injectedVariables(Pod sent, Pod got, Function<String, Set<String>> keysOfConfigMap) {
        Container before = sent.getSpec().getContainers().get(0);
        Container after = got.getSpec().getContainers().get(0);
        Set<String> names = new HashSet<>();
        for (EnvFromSource source : after.getEnvFrom()) {
            if (source.getConfigMapRef() != null && !before.getEnvFrom().contains(source)) {
                String prefix = Objects.requireNonNullElse(source.getPrefix(), "");
                keysOfConfigMap.apply(source.getConfigMapRef().getName()).forEach(key -> names.add(prefix + key));
            }
        }
        before.getEnv().stream()
                .filter(own -> after.getEnv().stream().anyMatch(kept -> isSame(own, kept)))
                .forEach(own -> names.remove(own.getName()));
        after.getEnv().stream()
                .filter(variable -> before.getEnv().stream().noneMatch(own -> isSame(own, variable)))
                .forEach(variable -> names.add(variable.getName()));
        return names;
    }

    /** Returns what a checked pod enforces. Egress is not known from its description. */
    static Set<Protection> enforced(SandboxSpec spec, Pod pod) {
        Container container = pod.getSpec().getContainers().get(0);
        // The guest withdraws NON_ROOT if it finds itself root.
        Set<Protection> enforced =
                EnumSet.of(Protection.FILE_ISOLATION, Protection.PROCESS_ISOLATION, Protection.NON_ROOT);
        Map<String, Quantity> limits = container.getResources() == null
                ? Map.of()
                : container.getResources().getLimits();
        if (atMost(limits.get("memory"), BigDecimal.valueOf(spec.memoryBytes()))) {
            enforced.add(Protection.MEMORY_LIMIT);
        }
        if (atMost(limits.get("cpu"), BigDecimal.valueOf(PodPolicy.millicpus(spec), 3))) {
            enforced.add(Protection.CPU_LIMIT);
        }
        if (Boolean.TRUE.equals(container.getSecurityContext().getReadOnlyRootFilesystem())
                && container.getVolumeMounts().stream().allMatch(mount -> isCapped(spec, pod, mount))) {
            enforced.add(Protection.DISK_LIMIT);
        }
        return enforced;
    }

    private static Optional<String> flaw(Pod asked, Pod got) {
        PodSpec spec = got.getSpec();
        Container wanted = asked.getSpec().getContainers().get(0);
        Container first = spec.getContainers().stream().findFirst().orElseGet(Container::new);
        if (!asked.getMetadata().getName().equals(got.getMetadata().getName())
                || !got.getMetadata()
                        .getLabels()
                        .entrySet()
                        .containsAll(asked.getMetadata().getLabels().entrySet())) {
            return Optional.of("lacks its name or labels");
        }
        if (!wanted.getName().equals(first.getName())
                || !wanted.getCommand().equals(first.getCommand())
                || !spec.getVolumes().contains(asked.getSpec().getVolumes().get(0))) {
            return Optional.of("does not start the guest in its first container");
        }
        if (!"Never".equals(spec.getRestartPolicy()) || spec.getActiveDeadlineSeconds() == null) {
            return Optional.of("would not end by itself");
        }
        String runtimeClass = asked.getSpec().getRuntimeClassName();
        if (runtimeClass != null && !runtimeClass.equals(spec.getRuntimeClassName())) {
            return Optional.of("lacks the RuntimeClass " + runtimeClass);
        }
        if (Stream.of(spec.getHostNetwork(), spec.getHostPID(), spec.getHostIPC())
                .anyMatch(Boolean.TRUE::equals)) {
            return Optional.of("shares a namespace with its node");
        }
        if (Boolean.TRUE.equals(spec.getShareProcessNamespace())) {
            return Optional.of("shares its processes between containers");
        }
        if (!Boolean.FALSE.equals(spec.getAutomountServiceAccountToken())
                || spec.getVolumes().stream().anyMatch(PodAudit::holdsToken)) {
            return Optional.of("has a service-account token");
        }
        SecurityContext security = first.getSecurityContext();
        if (security == null
                || Boolean.TRUE.equals(security.getPrivileged())
                || security.getCapabilities() == null
                || !security.getCapabilities().getDrop().contains("ALL")
                || !security.getCapabilities().getAdd().isEmpty()) {
            return Optional.of("is privileged or has capabilities");
        }
        return Optional.empty();
    }

    /** The API server leaves out an empty value, and fills in the defaults of a reference. */
    private static boolean isSame(EnvVar sent, EnvVar got) {
        return normal(sent).equals(normal(got));
    }

    private static EnvVar normal(EnvVar variable) {
        EnvVar copy = new EnvVarBuilder(variable)
                .withValue(Objects.requireNonNullElse(variable.getValue(), ""))
                .build();
        Optional<EnvVarSource> source = Optional.ofNullable(copy.getValueFrom());
        source.map(EnvVarSource::getFieldRef).ifPresent(field -> field.setApiVersion(null));
        source.map(EnvVarSource::getResourceFieldRef).ifPresent(field -> field.setDivisor(null));
        return copy;
    }

    /** Plain variables are withheld instead, since some managed clusters add their own to every pod. */
    private static Set<String> exposures(Pod pod) {
        Container container = pod.getSpec().getContainers().get(0);
        Set<String> found = new TreeSet<>();
        container.getVolumeMounts().forEach(mount -> found.add("a volume at " + mount.getMountPath()));
        container.getEnvFrom().stream()
                .filter(source -> source.getSecretRef() != null)
                .forEach(source ->
                        found.add("the Secret " + source.getSecretRef().getName()));
        container.getEnv().stream()
                .filter(variable -> variable.getValueFrom() != null
                        && variable.getValueFrom().getSecretKeyRef() != null)
                .forEach(variable -> found.add("a Secret in " + variable.getName()));
        return found;
    }

    private static boolean holdsToken(Volume volume) {
        return volume.getProjected() != null
                && volume.getProjected().getSources().stream()
                        .anyMatch(source -> source.getServiceAccountToken() != null);
    }

    private static boolean isCapped(SandboxSpec spec, Pod pod, VolumeMount mount) {
        BigDecimal most =
                BigDecimal.valueOf(PodPolicy.folders(spec).getOrDefault(mount.getMountPath(), spec.diskBytes()));
        return Boolean.TRUE.equals(mount.getReadOnly())
                || pod.getSpec().getVolumes().stream()
                        .filter(volume -> volume.getName().equals(mount.getName()))
                        .map(Volume::getEmptyDir)
                        .anyMatch(folder -> folder != null
                                && "Memory".equals(folder.getMedium())
                                && atMost(folder.getSizeLimit(), most));
    }

    private static boolean atMost(@Nullable Quantity limit, BigDecimal most) {
        return limit != null
                && limit.getNumericalAmount().signum() > 0
                && limit.getNumericalAmount().compareTo(most) <= 0;
    }
}
