package dev.rivumi.sandbox.docker;

import dev.rivumi.sandbox.guest.backend.BackendSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The backend's settings; docs/backends/docker.md explains each.
 *
 * @param endpoint the engine, if it is not to be discovered
 * @param context the docker context that names the engine
 * @param image the image of a spec that names none
 * @param pull whether a missing image is pulled
 * @param runtime the engine's name for a runtime other than its default
 * @param uid the user and group of sandboxes
 * @param timeout the longest that one call to the engine, or one destruction, may take
 */
record DockerSettings(
        @Nullable EngineAddress endpoint,
        @Nullable String context,
        @Nullable ImageName image,
        boolean pull,
        @Nullable String runtime,
        int uid,
        Duration timeout) {
    private static final List<String> NAMES =
            List.of("host", "certificates", "context", "image", "pull", "runtime", "uid", "timeout");

    static DockerSettings parse(Map<String, String> values) {
        BackendSettings given = BackendSettings.of(DockerProvider.NAME, values, NAMES);
        String host = values.get("host");
        Path certificates = given.text("certificates").map(Path::of).orElse(null);
        if (host != null && values.containsKey("context")) {
            throw new IllegalArgumentException("The settings 'host' and 'context' each name an engine. Give one.");
        }
        if (certificates != null && (host == null || !host.startsWith("tcp://"))) {
            throw new IllegalArgumentException("The setting 'certificates' needs a 'host' that starts with tcp://.");
        }
        return new DockerSettings(
                host == null ? null : EngineAddress.parse(host, certificates),
                values.get("context"),
                given.text("image").map(ImageName::parse).orElse(null),
                given.matching("pull", "missing|never", "missing or never")
                        .orElse("missing")
                        .equals("missing"),
                given.matching("runtime", "\\w[\\w.-]*", "a name such as runsc").orElse(null),
                given.positive("uid").orElse(1000),
                given.seconds("timeout", 30));
    }
}
