package dev.rivumi.sandbox.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import java.nio.file.Path;
import java.util.Map;

/** A second JVM that runs a script in a sandbox. Arguments: state folder, id, workspace, script. */
final class OtherHost {
    private OtherHost() {}

    public static void main(String[] arguments) {
        SandboxSpec spec = SandboxSpec.builder()
                .id(arguments[1])
                .label("host", "other")
                .mount(Mount.writableWorkspace(Path.of(arguments[2])))
                .build();
        try (SandboxProvider provider = SandboxProviders.load("local", Map.of("state", arguments[0]));
                Sandbox sandbox = provider.create(spec)) {
            System.out.println(sandbox.protections());
            sandbox.run(Command.of("sh", "-c", arguments[3], arguments[1])
                    .withListener((stderr, bytes) -> System.out.print(new String(bytes, UTF_8))));
        }
    }
}
