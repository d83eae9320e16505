package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.guest.backend.BackendSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The backend's settings; docs/backends/local.md explains each.
 *
 * @param bwrap bubblewrap, if it is not in a system folder
 * @param state the folder that records sandboxes, if not the default
 * @param cgroup the v2 cgroup to make sandboxes' cgroups in, if not the default
 * @param useCgroups false to limit by rlimits alone
 * @param uid the host user and group of sandboxes when the JVM is root
 */
record LocalSettings(
        @Nullable Path bwrap,
        @Nullable Path state,
        @Nullable Path cgroup,
        boolean useCgroups,
        int uid) {
    private static final List<String> NAMES = List.of("bwrap", "state", "cgroup", "uid");

    /** In a range that neither Debian nor systemd hands out, and low enough to be mapped in a container. */
    private static final int DEFAULT_UID = 61000;

    static LocalSettings parse(Map<String, String> values) {
        BackendSettings given = BackendSettings.of(LocalProvider.NAME, values, NAMES);
        boolean useCgroups = !"none".equals(values.get("cgroup"));
        return new LocalSettings(
                given.path("bwrap").orElse(null),
                given.path("state").orElse(null),
                useCgroups ? given.path("cgroup").orElse(null) : null,
                useCgroups,
                given.positive("uid").orElse(DEFAULT_UID));
    }
}
