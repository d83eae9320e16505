package dev.rivumi.it.docker;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Holds an idle sandbox and a busy one until it is killed. Arguments: the image, a label, then the settings in pairs. */
final class DoomedHost {
    private DoomedHost() {}

    public static void main(String[] arguments) {
        Map<String, String> settings = new HashMap<>();
        for (int i = 2; i < arguments.length; i += 2) {
            settings.put(arguments[i], arguments[i + 1]);
        }
        SandboxProvider provider = SandboxProviders.load("docker", settings);
        SandboxSpec.Builder spec = SandboxSpec.builder().image(arguments[0]).label("host", arguments[1]);
        provider.create(spec.build());
        provider.create(spec.build())
                .run(Command.of("sh", "-c", "trap '' HUP TERM; echo busy; sleep 600")
                        .withTimeout(Duration.ofMinutes(10))
                        .withListener((stderr, bytes) -> System.out.println("busy")));
    }
}
