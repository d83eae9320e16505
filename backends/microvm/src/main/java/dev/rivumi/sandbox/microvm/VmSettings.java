package dev.rivumi.sandbox.microvm;

import dev.rivumi.sandbox.guest.backend.BackendSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A backend's settings; docs/backends/microvm.md explains each. A malformed one is an IllegalArgumentException. */
final class VmSettings {
    private static final List<String> SHARED = List.of("image", "state", "timeout", "uid", "kernel-arguments");

    /** In a range that neither Debian nor systemd hands out. */
    private static final int DEFAULT_UID = 61001;

    final String backend;
    final @Nullable Path image;
    final @Nullable Path state;
    final Duration timeout;
    final int uid;
    final String kernelArguments;

    /** For the monitor's own. */
    final BackendSettings given;

    VmSettings(String backend, Map<String, String> values, List<String> ofMonitor) {
        this.backend = backend;
        given = BackendSettings.of(
                backend,
                values,
                Stream.concat(SHARED.stream(), ofMonitor.stream()).toList());
        image = given.path("image").orElse(null);
        state = given.path("state").orElse(null);
        timeout = given.seconds("timeout", 30);
        uid = given.positive("uid").orElse(DEFAULT_UID);
        kernelArguments = given.matching(
                        "kernel-arguments",
                        "(?!(.* )?--( |$))[ !#-~]{0,1024}",
                        "up to 1024 ASCII characters without quotes or '--'")
                .orElse("");
    }
}
