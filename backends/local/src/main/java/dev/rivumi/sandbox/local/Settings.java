package dev.rivumi.sandbox.local;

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
record Settings(
        @Nullable Path bwrap,
        @Nullable Path state,
        @Nullable Path cgroup,
        boolean useCgroups,
        int uid) {
    private static final List<String> NAMES = List.of("bwrap", "state", "cgroup", "uid");

    /** In a range that neither Debian nor systemd hands out, and low enough to be mapped in a container. */
    private static final String DEFAULT_UID = "61000";

    static Settings parse(Map<String, String> settings) {
        for (String name : settings.keySet()) {
            if (!NAMES.contains(name)) {
                throw new IllegalArgumentException(
                        "The local backend has no setting '" + name + "'. It has " + NAMES + ".");
            }
        }
        String uid = settings.getOrDefault("uid", DEFAULT_UID);
        if (!uid.matches("[1-9][0-9]{0,8}")) {
            throw new IllegalArgumentException("The setting 'uid' must be a number above 0, not '" + uid + "'.");
        }
        boolean useCgroups = !"none".equals(settings.get("cgroup"));
        return new Settings(
                path(settings, "bwrap"),
                path(settings, "state"),
                useCgroups ? path(settings, "cgroup") : null,
                useCgroups,
                Integer.parseInt(uid));
    }

    private static @Nullable Path path(Map<String, String> settings, String name) {
        String value = settings.get(name);
        if (value != null && !Path.of(value).isAbsolute()) {
            throw new IllegalArgumentException(
                    "The setting '" + name + "' must be an absolute path, not '" + value + "'.");
        }
        return value == null ? null : Path.of(value).normalize();
    }
}
