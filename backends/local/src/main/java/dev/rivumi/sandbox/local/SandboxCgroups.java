package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.local.CgroupFinder.Cgroup;
import dev.rivumi.sandbox.local.CgroupFinder.Controller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The cgroups of one sandbox. */
final class SandboxCgroups {
    private static final long CPU_PERIOD_MICROS = 100_000;

    /** Bubblewrap and the supervisor do not count against the spec's limit. */
    private static final int OWN_PROCESSES = 2;

    /** The kernel takes no higher limit. */
    private static final long MOST_PROCESSES = 4 << 20;

    private final Map<Controller, Cgroup> cgroups = new EnumMap<>(Controller.class);

    /** Names the cgroups, so that they can be recorded before {@link #create} makes them. */
    SandboxCgroups(Map<Controller, Cgroup> parents, String name) {
        parents.forEach((controller, parent) ->
                cgroups.put(controller, new Cgroup(parent.folder().resolve(name), parent.unified())));
    }

    List<Path> folders() {
        return cgroups.values().stream().map(Cgroup::folder).distinct().toList();
    }

    Set<Protection> protections() {
        return cgroups.keySet().stream()
                .map(controller -> controller.protection)
                .collect(Collectors.toSet());
    }

    /** Moving one thread through version 1's tasks file avoids a global lock that can take milliseconds. */
    List<Path> joinFiles() {
        return cgroups.values().stream()
                .map(cgroup -> cgroup.folder().resolve(cgroup.unified() ? "cgroup.procs" : "tasks"))
                .distinct()
                .toList();
    }

    @Nullable
    Path oomCounter() {
        Cgroup memory = cgroups.get(Controller.MEMORY);
        return memory == null
                ? null
                : memory.folder().resolve(memory.unified() ? "memory.events" : "memory.oom_control");
    }

    boolean killedForMemory() {
        Path counter = oomCounter();
        return counter != null
                && KernelFiles.readOrEmpty(counter)
                        .lines()
                        .anyMatch(line -> line.startsWith("oom_kill ") && !line.equals("oom_kill 0"));
    }

    void create(SandboxSpec spec) throws IOException {
        for (Path folder : folders()) {
            Files.createDirectory(folder);
        }
        for (Map.Entry<Controller, Cgroup> entry : cgroups.entrySet()) {
            Cgroup cgroup = entry.getValue();
            switch (entry.getKey()) {
                case MEMORY -> limitMemory(cgroup, spec.memoryBytes());
                case PIDS ->
                    set(cgroup, "pids.max", Math.min(MOST_PROCESSES, (long) spec.maxProcesses() + OWN_PROCESSES));
                case CPU -> limitCpu(cgroup, Math.round(spec.cpus() * CPU_PERIOD_MICROS));
            }
        }
    }

    private static void limitMemory(Cgroup cgroup, long bytes) throws IOException {
        set(cgroup, cgroup.unified() ? "memory.max" : "memory.limit_in_bytes", bytes);
        String swap = cgroup.unified() ? "memory.swap.max" : "memory.memsw.limit_in_bytes";
        if (Files.exists(cgroup.folder().resolve(swap))) {
            set(cgroup, swap, cgroup.unified() ? 0 : bytes);
        } else if (!cgroup.unified()) {
            set(cgroup, "memory.swappiness", 0);
        }
    }

    private static void limitCpu(Cgroup cgroup, long quota) throws IOException {
        if (cgroup.unified()) {
            set(cgroup, "cpu.max", quota + " " + CPU_PERIOD_MICROS);
            return;
        }
        try {
            set(cgroup, "cpu.cfs_quota_us", quota);
        } catch (IOException e) {
            // Version 1 refuses a quota above an ancestor's, which then holds in its place.
            if (!hasCappedAncestor(cgroup.folder())) {
                throw e;
            }
        }
    }

    private static boolean hasCappedAncestor(Path folder) {
        for (Path above = folder.getParent(); above != null; above = above.getParent()) {
            if (KernelFiles.readOrEmpty(above.resolve("cpu.cfs_quota_us")).matches("[0-9]+\n")) {
                return true;
            }
        }
        return false;
    }

    private static void set(Cgroup cgroup, String file, Object value) throws IOException {
        KernelFiles.write(cgroup.folder().resolve(file), value);
    }
}
