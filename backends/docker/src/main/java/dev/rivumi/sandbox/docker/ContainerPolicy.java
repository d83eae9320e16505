package dev.rivumi.sandbox.docker;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.Guest;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The whole of what a container may see and do, and the check that the engine has accepted it. */
final class ContainerPolicy {
    static final String GUEST_FOLDER = "/.rivumi";
    static final String GUEST_NAME = "guest";
    static final String GUEST = GUEST_FOLDER + "/" + GUEST_NAME;

    private static final long SECRETS_BYTES = 4 << 20;
    private static final long CPU_PERIOD_MICROS = 100_000;

    /** The supervisor and the threads with which the runtime starts it do not count against the spec's limit. */
    private static final int OWN_PROCESSES = 8;

    /** The kernel takes no higher limit. */
    private static final long MOST_PROCESSES = 4 << 20;

    /**
     * A limit that an engine may drop with no more than a warning.
     *
     * @param fields what asks for it
     * @param warning what a warning about it says
     */
    private record Limit(Protection protection, Map<String, Long> fields, Pattern warning) {}

    private final SandboxSpec spec;
    private final ResolvedImage image;
    private final DockerSettings settings;
    private final boolean onPodman;

    ContainerPolicy(SandboxSpec spec, ResolvedImage image, DockerSettings settings, boolean onPodman) {
        this.spec = spec;
        this.image = image;
        this.settings = settings;
        this.onPodman = onPodman;
    }

    /** Returns the body of the call that creates the container. */
    Map<String, Object> container() {
        Map<String, Object> container = new TreeMap<>();
        container.put("Image", image.id());
        // As the first process the guest cannot be signalled from inside, and takes every process with it.
        container.put("Entrypoint", Guest.serveCommand(GUEST));
        container.put("Cmd", List.of());
        container.put("User", settings.uid() + ":" + settings.uid());
        container.put("WorkingDir", "/");
        container.put("Hostname", "localhost"); // With no network, no other name would resolve.
        container.put("Labels", ContainerLabels.of(spec));
        container.put("Healthcheck", Map.of("Test", List.of("NONE")));
        container.put("StopSignal", "SIGKILL");
        // With StdinOnce the guest's input ends when the host's connection does, and the container with it.
        List.of("OpenStdin", "StdinOnce", "AttachStdin", "AttachStdout", "AttachStderr")
                .forEach(flag -> container.put(flag, true));
        container.put("HostConfig", hostConfig());
        return container;
    }

    /**
     * Returns what the engine enforces, from its warnings and its own description of the created container.
     *
     * @throws SandboxException if it has set aside something that no sandbox may lack
     */
    Set<Protection> enforced(List<String> warnings, JsonNode description, EngineRuntimes runtimes) {
        JsonNode accepted = description.path("HostConfig");
        if (settings.runtime() != null && !accepted.path("Runtime").asText().equals(settings.runtime())) {
            throw SandboxException.withRemedy(
                    Kind.UNSUPPORTED,
                    "The engine ignored the request for the runtime " + settings.runtime() + ".",
                    "Podman does so: choose the runtime in its containers.conf, and remove the 'runtime' setting.");
        }
        if (!accepted.at("/LogConfig/Type").asText().equals("none")) {
            throw SandboxException.withRemedy(
                    Kind.UNSUPPORTED,
                    "The engine would log the sandbox's stream, which carries files and tokens.",
                    "Let its containers use the log driver 'none'.");
        }
        Set<Protection> enforced =
                EnumSet.of(Protection.FILE_ISOLATION, Protection.PROCESS_ISOLATION, Protection.NON_ROOT);
        if (accepted.path("NetworkMode").asText().equals("none")) {
            enforced.add(Protection.EGRESS_DENIED);
        }
        if (accepted.path("ReadonlyRootfs").asBoolean()) {
            enforced.add(Protection.DISK_LIMIT);
        }
        for (Limit limit : limits()) {
            if (warnings.stream().noneMatch(limit.warning().asPredicate())
                    && limit.fields().entrySet().stream()
                            .allMatch(field -> accepted.path(field.getKey()).asLong() == field.getValue())) {
                enforced.add(limit.protection());
            }
        }
        // There the limit counts gVisor's own threads, and not the processes that it runs.
        if (runtimes.isGvisor(accepted.path("Runtime").asText())) {
            enforced.remove(Protection.PROCESS_LIMIT);
        }
        return enforced;
    }

    private Map<String, Object> hostConfig() {
        Map<String, Object> host = new TreeMap<>();
        host.put("NetworkMode", "none");
        host.put("IpcMode", "private");
        host.put("CapDrop", List.of("ALL"));
        host.put("SecurityOpt", List.of("no-new-privileges"));
        host.put("LogConfig", Map.of("Type", "none"));
        host.put("Init", false);
        host.put("AutoRemove", true);
        host.put("ReadonlyRootfs", true);
        // Under a read-only root, only a volume accepts an upload.
        host.put(
                "Mounts",
                List.of(Map.of("Type", "volume", "Target", GUEST_FOLDER, "VolumeOptions", Map.of("NoCopy", true))));
        host.put("Tmpfs", writableFolders());
        host.put("ShmSize", spec.diskBytes());
        limits().forEach(limit -> host.putAll(limit.fields()));
        if (settings.runtime() != null) {
            host.put("Runtime", settings.runtime());
        }
        return host;
    }

    private Map<String, String> writableFolders() {
        // Podman has its own word for the container's user, and would fill each folder from the image.
        String owner = onPodman ? ",U,notmpcopyup" : ",uid=" + settings.uid() + ",gid=" + settings.uid();
        String capped = "rw,exec,nosuid,nodev,size=" + spec.diskBytes();
        Map<String, String> folders = new TreeMap<>();
        image.volumes().forEach(folder -> folders.put(folder.replaceFirst("^/*(.*?)/*$", "/$1"), capped + owner));
        folders.put(Sandbox.WORKSPACE, capped + ",mode=755" + owner);
        folders.put(Sandbox.HOME, capped + ",mode=755" + owner);
        folders.put("/tmp", capped + ",mode=1777" + owner);
        if (onPodman) {
            // Podman would add these two with no cap, and /run with the image's writable /run/lock in it.
            folders.put("/var/tmp", capped + ",mode=1777" + owner);
            folders.put("/run", "rw,noexec,nosuid,nodev,size=" + SECRETS_BYTES + ",mode=755,notmpcopyup");
        }
        folders.put(Sandbox.SECRETS, "rw,noexec,nosuid,nodev,size=" + SECRETS_BYTES + ",mode=700" + owner);
        return folders;
    }

    private List<Limit> limits() {
        long processes = Math.min(MOST_PROCESSES, (long) spec.maxProcesses() + OWN_PROCESSES);
        // A quota, since the engine refuses NanoCpus above the number of its processors.
        long quota = Math.round(spec.cpus() * CPU_PERIOD_MICROS);
        return List.of(
                new Limit(
                        Protection.MEMORY_LIMIT,
                        Map.of("Memory", spec.memoryBytes(), "MemorySwap", spec.memoryBytes()),
                        words("memory|swap")),
                new Limit(Protection.PROCESS_LIMIT, Map.of("PidsLimit", processes), words("pids")),
                new Limit(
                        Protection.CPU_LIMIT,
                        Map.of("CpuPeriod", CPU_PERIOD_MICROS, "CpuQuota", quota),
                        words("cpu|cfs")));
    }

    private static Pattern words(String alternatives) {
        return Pattern.compile("(?i)\\b(" + alternatives + ")");
    }
}
