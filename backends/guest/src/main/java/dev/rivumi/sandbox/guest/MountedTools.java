package dev.rivumi.sandbox.guest;

import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.Sandbox;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lets commands find the programs in mounts by name. */
final class MountedTools {
    /** Holds what Rivumi mounts for its own agent, which must not stand in for a tool of the project. */
    private static final String RIVUMIS_OWN = "/opt/rivumi/";

    private MountedTools() {}

    /** Returns the search path with the mounts' programs on it. Those in a {@code bin} outrank the system's. */
    static String onPath(List<Mount> mounts, String path) {
        List<String> first = new ArrayList<>();
        List<String> last = new ArrayList<>();
        for (Mount mount : mounts) {
            String target = mount.target();
            if (target.equals(Sandbox.WORKSPACE) || target.startsWith(RIVUMIS_OWN) || target.contains(":")) {
                continue;
            }
            if (Files.isDirectory(mount.source().resolve("bin"))) {
                first.add(target + "/bin");
            } else if (Files.isDirectory(mount.source())) {
                (target.endsWith("/bin") ? first : last).add(target);
            } else if (Files.isExecutable(mount.source())) {
                first.add(target.substring(0, Math.max(1, target.lastIndexOf('/'))));
            }
        }
        List<String> usual = List.of(path.split(":", -1));
        first.removeAll(usual);
        return Stream.of(first, usual, last).flatMap(List::stream).distinct().collect(Collectors.joining(":"));
    }
}
