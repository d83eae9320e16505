package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.guest.backend.HostProcesses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * All that a provider finds out once, before its first sandbox.
 *
 * @param bwrap the real path of bubblewrap
 * @param user who sandboxes run as, if the JVM is root
 * @param cgroups where their cgroups go
 */
record HostFacts(Path bwrap, OptionalInt user, Map<CgroupFinder.Controller, CgroupFinder.Cgroup> cgroups) {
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
        Path bwrap = HostProcesses.program(
                "bwrap",
                configured,
                "Install bubblewrap (apt-get install bubblewrap), or name it in the 'bwrap' setting.");
        int self = HostProcesses.uid();
        for (Path part = bwrap; part != null; part = part.getParent()) {
            int owner = (int) Files.getAttribute(part, "unix:uid");
            int mode = (int) Files.getAttribute(part, "unix:mode");
            boolean sticky = Files.isDirectory(part) && (mode & 01000) != 0;
            if ((owner != 0 && owner != self) || ((mode & 0002) != 0 && !sticky)) {
                throw SandboxException.unavailable(
                        "Other users can replace " + bwrap + ", because they can write " + part + ".",
                        "Keep bubblewrap where only root or this user can write.");
            }
        }
        return bwrap;
    }
}
