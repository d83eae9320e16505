package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.Guest;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * An application with no cgroup, which runs each argument as a script in a sandbox and prints how it ended. The system
 * properties hide, mount and memory shape the sandbox. A script that starts with "host:" runs outside it.
 */
final class HostApplication {
    static final Class<?>[] CODE = {Sandbox.class, Guest.class, LocalProvider.class, HostApplication.class};

    private HostApplication() {}

    public static void main(String[] scripts) throws Exception {
        SandboxSpec.Builder spec = SandboxSpec.builder().memoryBytes(Long.getLong("memory", 1024) << 20);
        path("hide").ifPresent(spec::hide);
        path("mount").map(Mount::readOnly).ifPresent(spec::mount);
        try (SandboxProvider provider = SandboxProviders.load("local", Map.of("cgroup", "none"))) {
            for (String script : scripts) {
                if (script.startsWith("host:")) {
                    new ProcessBuilder("sh", "-c", script.substring(5))
                            .inheritIO()
                            .start()
                            .waitFor();
                    continue;
                }
                try (Sandbox sandbox = provider.create(spec.build())) {
                    CommandResult result = sandbox.run(Command.of("sh", "-c", script));
                    System.out.println(result.stdout().text() + result.stderr().text() + result.ending());
                }
            }
        }
    }

    private static Optional<Path> path(String property) {
        return Optional.ofNullable(System.getProperty(property)).map(Path::of);
    }
}
