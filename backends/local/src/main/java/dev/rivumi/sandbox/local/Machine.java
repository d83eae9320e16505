package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.guest.backend.HostProcesses;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalInt;

/**
 * All that a provider finds out once, before its first sandbox.
 *
 * @param bwrap the real path of bubblewrap
 * @param user who sandboxes run as, if the JVM is root
 * @param cgroups where their cgroups go
 */
record Machine(Path bwrap, OptionalInt user, Map<Cgroups.Controller, Cgroups.Place> cgroups) {
    static Machine inspect(Settings settings) throws IOException {
        return new Machine(
                Host.findBwrap(settings.bwrap()),
                HostProcesses.uid() == 0 ? OptionalInt.of(settings.uid()) : OptionalInt.empty(),
                settings.useCgroups() ? Cgroups.findParents(Path.of("/proc/self"), settings.cgroup()) : Map.of());
    }
}
