package dev.rivumi.sandbox.docker;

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
record Settings(
        @Nullable Endpoint endpoint,
        @Nullable String context,
        @Nullable ImageName image,
        boolean pull,
        @Nullable String runtime,
        int uid,
        Duration timeout) {
    private static final List<String> NAMES =
            List.of("host", "certificates", "context", "image", "pull", "runtime", "uid", "timeout");

    static Settings parse(Map<String, String> settings) {
        for (String name : settings.keySet()) {
            require(NAMES.contains(name), "The docker backend has no setting '" + name + "'. It has " + NAMES + ".");
        }
        String host = settings.get("host");
        String certificates = settings.get("certificates");
        require(
                host == null || !settings.containsKey("context"),
                "The settings 'host' and 'context' each name an engine. Give one.");
        require(
                certificates == null || (host != null && host.startsWith("tcp://")),
                "The setting 'certificates' needs a 'host' that starts with tcp://.");
        String image = settings.get("image");
        return new Settings(
                host == null ? null : Endpoint.parse(host, certificates == null ? null : Path.of(certificates)),
                settings.get("context"),
                image == null ? null : ImageName.parse(image),
                value(settings, "pull", "missing", "missing|never", "missing or never")
                        .equals("missing"),
                settings.containsKey("runtime")
                        ? value(settings, "runtime", "", "\\w[\\w.-]*", "a name such as runsc")
                        : null,
                Integer.parseInt(value(settings, "uid", "1000", "[1-9][0-9]{0,8}", "a number above 0")),
                Duration.ofSeconds(
                        Long.parseLong(value(settings, "timeout", "30", "[1-9][0-9]{0,3}", "1 to 9999 seconds"))));
    }

    private static String value(
            Map<String, String> settings, String name, String fallback, String pattern, String expected) {
        String value = settings.getOrDefault(name, fallback);
        require(value.matches(pattern), "The setting '" + name + "' must be " + expected + ".");
        return value;
    }

    private static void require(boolean valid, String problem) {
        if (!valid) {
            throw new IllegalArgumentException(problem);
        }
    }
}
