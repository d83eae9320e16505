package dev.rivumi.sandbox.microvm;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A backend's settings; docs/backends/microvm.md explains each. A malformed one is an IllegalArgumentException. */
final class Settings {
    private static final List<String> SHARED = List.of("image", "state", "timeout", "uid", "kernel-arguments");

    /** In a range that neither Debian nor systemd hands out. */
    private static final String DEFAULT_UID = "61001";

    final String backend;
    final @Nullable Path image;
    final @Nullable Path state;
    final Duration timeout;
    final int uid;
    final String kernelArguments;

    private final Map<String, String> values;

    Settings(String backend, Map<String, String> values, List<String> ofMonitor) {
        this.backend = backend;
        this.values = Map.copyOf(values);
        List<String> names = Stream.concat(SHARED.stream(), ofMonitor.stream()).toList();
        for (String name : values.keySet()) {
            if (!names.contains(name)) {
                throw new IllegalArgumentException(
                        "The " + backend + " backend has no setting '" + name + "'. It has " + names + ".");
            }
        }
        image = path("image");
        state = path("state");
        timeout = Duration.ofSeconds(Long.parseLong(matching("timeout", "[1-9][0-9]{0,3}", "1 to 9999 seconds", "30")));
        uid = Integer.parseInt(matching("uid", "[1-9][0-9]{0,8}", "a number above 0", DEFAULT_UID));
        kernelArguments = matching(
                "kernel-arguments",
                "(?!(.* )?--( |$))[ !#-~]{0,1024}",
                "up to 1024 ASCII characters without quotes or '--'",
                "");
    }

    @Nullable
    Path path(String name) {
        return values.containsKey(name)
                ? Path.of(matching(name, "/.*", "an absolute path", "")).normalize()
                : null;
    }

    boolean flag(String name) {
        return Boolean.parseBoolean(matching(name, "true|false", "true or false", "false"));
    }

    private String matching(String name, String pattern, String expected, String otherwise) {
        String value = values.getOrDefault(name, otherwise);
        if (!value.matches(pattern)) {
            throw new IllegalArgumentException("The setting '" + name + "' must be " + expected + ".");
        }
        return value;
    }
}
