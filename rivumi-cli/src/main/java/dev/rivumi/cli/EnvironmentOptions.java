package dev.rivumi.cli;

import dev.rivumi.gateway.Egress;
import dev.rivumi.runtime.Environment;
import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The default environment, given as options. */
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
    Integer memoryMebibytes;

    @Option(names = "--disk", paramLabel = "MIB", description = "The size of the workspace. Default: 2048.")
    @Nullable
    Integer diskMebibytes;

    @Option(
            names = "--test-reports",
            paramLabel = "GLOB",
            description = "Where a test runner that Rivumi does not know leaves JUnit XML.")
    List<String> testReports = new ArrayList<>();

    Environment environment() {
        Egress egress = Egress.none();
        for (String host : hosts) {
            egress = egress.withHost(host);
        }
        return Environment.builder()
                .sandbox(sandbox())
                .egress(egress)
                .testReports(testReports.toArray(String[]::new))
                .build();
    }

    private SandboxSpec sandbox() {
        SandboxSpec.Builder spec = SandboxSpec.builder();
        mounts.forEach(path -> spec.mount(Mount.readOnly(path)));
        variables.forEach(spec::variable);
        required.forEach(name -> spec.require(Protection.fromId(name)));
        if (image != null) {
            spec.image(image);
        }
        if (memoryMebibytes != null) {
            spec.memoryBytes(memoryMebibytes.longValue() << 20);
        }
        if (diskMebibytes != null) {
            spec.diskBytes(diskMebibytes.longValue() << 20);
        }
        return spec.build();
    }
}
