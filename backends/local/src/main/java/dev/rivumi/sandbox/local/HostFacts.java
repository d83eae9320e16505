package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.guest.backend.HostProcesses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a provider finds out once, before its first sandbox.
 *
 * @param bwrap the real path of bubblewrap
 * @param user who sandboxes run as, if the JVM is root
 * @param cgroups where their cgroups go
 */
record HostFacts(Path bwrap, OptionalInt user, Map<CgroupFinder.Controller, CgroupFinder.Cgroup> cgroups) {
    /** Never PATH, which may name a folder that a run can write. */
    private static final List<String> SYSTEM_FOLDERS = List.of("/usr/local/bin", "/usr/bin", "/bin");

    static HostFacts inspect(LocalSettings settings) throws IOException {
        return new HostFacts(
                findBwrap(settings.bwrap()),
                HostProcesses.uid() == 0 ? OptionalInt.of(settings.uid()) : OptionalInt.empty(),
                settings.useCgroups() ? CgroupFinder.findParents(Path.of("/proc/self"), settings.cgroup()) : Map.of());
    }

    static boolean isLinux() {
        return "Linux".equals(System.getProperty("os.name"));
    }

    /** Returns the real path of bubblewrap. */
    private static Path findBwrap(@Nullable Path configured) throws IOException {
        Stream<Path> candidates = configured != null
                ? Stream.of(configured)
                : SYSTEM_FOLDERS.stream().map(folder -> Path.of(folder, "bwrap"));
        Path bwrap = candidates
                .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
                .findFirst()
                .orElseThrow(() -> HostProblems.because(
                        "Bubblewrap is not installed: there is no "
                                + (configured != null ? configured : "bwrap in " + SYSTEM_FOLDERS) + ".",
                        "Install it (apt-get install bubblewrap), or name it in the 'bwrap' setting."))
                .toRealPath();
        int self = HostProcesses.uid();
        for (Path part = bwrap; part != null; part = part.getParent()) {
            int owner = (int) Files.getAttribute(part, "unix:uid");
            int mode = (int) Files.getAttribute(part, "unix:mode");
            boolean sticky = Files.isDirectory(part) && (mode & 01000) != 0;
            if ((owner != 0 && owner != self) || ((mode & 0002) != 0 && !sticky)) {
                throw HostProblems.because(
                        "Other users can replace " + bwrap + ", because they can write " + part + ".",
                        "Keep bubblewrap where only root or this user can write.");
            }
        }
        return bwrap;
    }
}
