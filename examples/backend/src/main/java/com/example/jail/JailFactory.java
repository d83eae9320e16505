package com.example.jail;

import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviderFactory;
import java.util.Map;

/** What ServiceLoader finds. */
// snippet factory
public final class JailFactory implements SandboxProviderFactory {
    @Override
    public String name() {
        return "jail";
    }

    @Override
    public SandboxProvider open(Map<String, String> settings) {
        if (!settings.isEmpty()) {
            throw new IllegalArgumentException("The jail backend has no settings. Remove " + settings.keySet() + ".");
        }
        return new JailProvider();
    }
}
// end snippet
