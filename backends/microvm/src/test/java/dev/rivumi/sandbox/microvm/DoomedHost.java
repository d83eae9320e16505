package dev.rivumi.sandbox.microvm;

import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import java.util.HashMap;
import java.util.Map;

/** A second JVM that waits for a machine until it is killed. Arguments: the qemu backend's settings, in pairs. */
final class DoomedHost {
    private DoomedHost() {}

    public static void main(String[] arguments) {
        Map<String, String> settings = new HashMap<>();
        for (int i = 0; i < arguments.length; i += 2) {
            settings.put(arguments[i], arguments[i + 1]);
        }
        SandboxProviders.load("qemu", settings)
                .create(SandboxSpec.builder()
                        .id("orphan")
                        .label("host", "doomed")
                        .build());
    }
}
