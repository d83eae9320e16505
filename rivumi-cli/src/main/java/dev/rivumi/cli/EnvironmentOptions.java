package dev.rivumi.cli;

import dev.rivumi.cli.settings.SettingOverrides;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** An environment, given as options. */
final class EnvironmentOptions {
    @Option(names = "--image", paramLabel = "IMAGE", description = "The sandbox's image, on backends that have one.")
    @Nullable
    String image;

    @Option(names = "--mount", paramLabel = "PATH", description = "A path of this machine that sandboxes may read.")
    List<Path> mounts = new ArrayList<>();

    @Option(names = "--env", paramLabel = "NAME=VALUE", description = "A variable for sandboxed commands.")
    Map<String, String> variables = new LinkedHashMap<>();

    @Option(names = "--allow-host", paramLabel = "HOST:PORT", description = "A host that sandboxes may reach.")
    List<String> hosts = new ArrayList<>();

    @Option(
            names = "--require",
            paramLabel = "PROTECTION",
            description = "Refuse to run without it, such as memory_limit.")
    List<String> required = new ArrayList<>();

    @Option(names = "--memory", paramLabel = "MIB", description = "The memory limit. Default: 4096.")
    @Nullable
    String memory;

    @Option(names = "--disk", paramLabel = "MIB", description = "The size of the workspace. Default: 2048.")
    @Nullable
    String disk;

    @Option(
            names = "--test-reports",
            paramLabel = "GLOB",
            description = "Where a test runner that Rivumi does not know leaves JUnit XML.")
    List<String> testReports = new ArrayList<>();

    void override(SettingOverrides.Key environment) {
        environment.child("image").set("--image", image);
        environment.child("mounts").add("--mount", mounts);
        environment.child("variables").add("--env", variables);
        environment.child("egress").child("hosts").add("--allow-host", hosts);
        environment.child("require").add("--require", required);
        environment.child("memory").set("--memory", withUnit(memory));
        environment.child("disk").set("--disk", withUnit(disk));
        environment.child("test-reports").add("--test-reports", testReports);
    }

    private static @Nullable String withUnit(@Nullable String size) {
        return size != null && size.matches("\\d+") ? size + "MB" : size;
    }
}
