package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds where this process may create cgroups, for each limit. */
final class CgroupFinder {
    /** A controller, and the protection that it gives. */
    enum Controller {
        MEMORY("memory", Protection.MEMORY_LIMIT),
        PIDS("pids", Protection.PROCESS_LIMIT),
        CPU("cpu", Protection.CPU_LIMIT);

        final String id;
        final Protection protection;

        Controller(String id, Protection protection) {
            this.id = id;
            this.protection = protection;
        }
    }

    /** A cgroup's folder, in version 2 ("unified") or in one of version 1's hierarchies. */
    record Cgroup(Path folder, boolean unified) {}

    private static final Pattern OCTAL_ESCAPE = Pattern.compile("\\\\([0-7]{3})");

    private CgroupFinder() {}

    /**
     * Returns the parent for each controller that can be used.
     *
     * @param self the folder of this process in /proc
     * @param configured the v2 cgroup that the operator named
     */
    static Map<Controller, Cgroup> findParents(Path self, @Nullable Path configured) {
        List<String> memberships =
                KernelFiles.readOrEmpty(self.resolve("cgroup")).lines().toList();
        List<String> mounts =
                KernelFiles.readOrEmpty(self.resolve("mountinfo")).lines().toList();
        if (configured != null && !Files.isWritable(configured.resolve("cgroup.subtree_control"))) {
            throw SandboxException.unavailable(
                    "The 'cgroup' setting names " + configured
                            + ", which is not a v2 cgroup that this user may manage.",
                    "Name an empty cgroup that is delegated to this user, or remove the setting.");
        }
        Optional<Path> unified = Optional.ofNullable(configured)
                .or(() -> ownFolder("", memberships, mounts).flatMap(CgroupFinder::unifiedParent));

        Map<Controller, Cgroup> parents = new EnumMap<>(Controller.class);
        for (Controller controller : Controller.values()) {
            unified.filter(folder -> enable(folder, controller))
                    .map(folder -> new Cgroup(folder, true))
                    .or(() -> ownFolder(controller.id, memberships, mounts)
                            .filter(Files::isWritable)
                            .map(folder -> new Cgroup(folder, false)))
                    .ifPresent(cgroup -> parents.put(controller, cgroup));
        }
        return parents;
    }

    /** In version 2, only the root cgroup can hold both processes and limited children; others need a sibling. */
    private static Optional<Path> unifiedParent(Path own) {
        Path parent = Files.exists(own.resolve("cgroup.type")) ? own.getParent() : own;
        return Optional.ofNullable(parent).filter(folder -> Files.isWritable(folder.resolve("cgroup.procs")));
    }

    private static boolean enable(Path folder, Controller controller) {
        if (lists(folder.resolve("cgroup.subtree_control"), controller)) {
            return true;
        }
        // A slice is systemd's, and enabling a controller there would change how its other members are treated.
        if (!lists(folder.resolve("cgroup.controllers"), controller)
                || folder.toString().endsWith(".slice")) {
            return false;
        }
        boolean holdsProcesses = Files.exists(folder.resolve("cgroup.type"))
                && !KernelFiles.readOrEmpty(folder.resolve("cgroup.procs")).isEmpty();
        try {
            if (!holdsProcesses) {
                KernelFiles.write(folder.resolve("cgroup.subtree_control"), "+" + controller.id);
            }
            return !holdsProcesses;
        } catch (IOException e) {
            return false;
        }
    }

    private static boolean lists(Path file, Controller controller) {
        return List.of(KernelFiles.readOrEmpty(file).strip().split(" ")).contains(controller.id);
    }

    /** Returns this process's cgroup in the hierarchy of a v1 controller or, for "", in version 2. */
    private static Optional<Path> ownFolder(String controller, List<String> memberships, List<String> mounts) {
        for (String membership : memberships) {
            String[] parts = membership.split(":", 3);
            if (parts.length == 3 && List.of(parts[1].split(",", -1)).contains(controller)) {
                return mounts.stream()
                        .flatMap(mount -> locate(Path.of(parts[2]), controller, mount).stream())
                        .findFirst();
            }
        }
        return Optional.empty();
    }

    private static Optional<Path> locate(Path cgroup, String controller, String mountLine) {
        List<String> fields = List.of(mountLine.split(" ", -1));
        int separator = fields.indexOf("-");
        if (separator < 6 || fields.size() < separator + 4) {
            return Optional.empty();
        }
        String type = fields.get(separator + 1);
        boolean wanted = controller.isEmpty()
                ? type.equals("cgroup2")
                : type.equals("cgroup")
                        && List.of(fields.get(separator + 3).split(",", -1)).contains(controller);
        if (!wanted || !cgroup.startsWith(unescape(fields.get(3)))) {
            return Optional.empty();
        }
        // A container may see only a part of the hierarchy, mounted as if it were the whole.
        Path folder = unescape(fields.get(4)).resolve(unescape(fields.get(3)).relativize(cgroup));
        return Optional.of(folder).filter(Files::isDirectory);
    }

    private static Path unescape(String field) {
        return Path.of(OCTAL_ESCAPE
                .matcher(field)
                .replaceAll(escape -> "\\" + (char) Integer.parseInt(escape.group(1), 8)));
    }
}
