package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.local.Cgroups.Controller;
import dev.rivumi.sandbox.local.Cgroups.Place;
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
final class Limits {
    private static final long CPU_PERIOD_MICROS = 100_000;

    /** Bubblewrap and the supervisor do not count against the spec's limit. */
    private static final int OWN_PROCESSES = 2;

    /** The kernel takes no higher limit. */
    private static final long MOST_PROCESSES = 4 << 20;

    private final Map<Controller, Place> places = new EnumMap<>(Controller.class);

    /** Names the cgroups, so that they can be recorded before {@link #create} makes them. */
    Limits(Map<Controller, Place> parents, String name) {
        parents.forEach((controller, parent) ->
                places.put(controller, new Place(parent.folder().resolve(name), parent.unified())));
    }

    List<Path> folders() {
        return places.values().stream().map(Place::folder).distinct().toList();
    }

    Set<Protection> protections() {
        return places.keySet().stream().map(controller -> controller.protection).collect(Collectors.toSet());
    }

    /** Moving one thread through version 1's tasks file avoids a global lock that can take milliseconds. */
    List<Path> joinFiles() {
        return places.values().stream()
                .map(place -> place.folder().resolve(place.unified() ? "cgroup.procs" : "tasks"))
                .distinct()
                .toList();
    }

    @Nullable
    Path oomCounter() {
        Place memory = places.get(Controller.MEMORY);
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
        for (Map.Entry<Controller, Place> entry : places.entrySet()) {
            Place place = entry.getValue();
            switch (entry.getKey()) {
                case MEMORY -> limitMemory(place, spec.memoryBytes());
                case PIDS ->
                    set(place, "pids.max", Math.min(MOST_PROCESSES, (long) spec.maxProcesses() + OWN_PROCESSES));
                case CPU -> limitCpu(place, Math.round(spec.cpus() * CPU_PERIOD_MICROS));
            }
        }
    }

    private static void limitMemory(Place place, long bytes) throws IOException {
        set(place, place.unified() ? "memory.max" : "memory.limit_in_bytes", bytes);
        String swap = place.unified() ? "memory.swap.max" : "memory.memsw.limit_in_bytes";
        if (Files.exists(place.folder().resolve(swap))) {
            set(place, swap, place.unified() ? 0 : bytes);
        } else if (!place.unified()) {
            set(place, "memory.swappiness", 0);
        }
    }

    private static void limitCpu(Place place, long quota) throws IOException {
        if (place.unified()) {
            set(place, "cpu.max", quota + " " + CPU_PERIOD_MICROS);
            return;
        }
        try {
            set(place, "cpu.cfs_quota_us", quota);
        } catch (IOException e) {
            // Version 1 refuses a quota above an ancestor's, which then holds in its place.
            if (!hasCappedAncestor(place.folder())) {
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

    private static void set(Place place, String file, Object value) throws IOException {
        KernelFiles.write(place.folder().resolve(file), value);
    }
}
