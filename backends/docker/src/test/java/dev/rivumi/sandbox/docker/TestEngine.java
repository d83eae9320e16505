package dev.rivumi.sandbox.docker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The private engine that scripts/suites/docker has started. No test looks for one by itself. */
final class TestEngine {
    private TestEngine() {}

    /** Returns docker, gvisor or podman. */
    static String kind() {
        return property("engine");
    }

    static String image() {
        return property("image");
    }

    static Map<String, String> settings(String... namesAndValues) {
        Map<String, String> settings = new HashMap<>(Map.of("host", property("host"), "timeout", "120"));
        if (kind().equals("gvisor")) {
            settings.put("runtime", "runsc");
        }
        for (int i = 0; i < namesAndValues.length; i += 2) {
            settings.put(namesAndValues[i], namesAndValues[i + 1]);
        }
        return settings;
    }

    static SandboxProvider provider(String... namesAndValues) {
        return SandboxProviders.load("docker", settings(namesAndValues));
    }

    /** Runs the docker command against the engine, and returns what it printed. */
    static String docker(String... arguments) throws IOException, InterruptedException {
        List<String> argv = new ArrayList<>(List.of(property("client"), "--host", property("host")));
        argv.addAll(List.of(arguments));
        Process process = new ProcessBuilder(argv).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        assertThat(process.waitFor()).as("%s: %s", argv, output).isZero();
        return output;
    }

    private static String property(String name) {
        return Objects.requireNonNull(
                System.getProperty("rivumi.docker." + name), "Run this with scripts/test docker.");
    }
}
