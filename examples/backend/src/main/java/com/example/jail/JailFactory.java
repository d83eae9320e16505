package com.example.jail;

import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviderFactory;
import dev.rivumi.sandbox.guest.backend.BackendSettings;
import java.util.List;
import java.util.Map;

/** What ServiceLoader finds. */
public final class JailFactory implements SandboxProviderFactory {
    @Override
    public String name() {
        return "jail";
    }

    @Override
    public SandboxProvider open(Map<String, String> settings) {
        BackendSettings.of(name(), settings, List.of());
        return new JailProvider();
    }
}
