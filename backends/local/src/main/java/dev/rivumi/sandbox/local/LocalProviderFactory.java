package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviderFactory;
import java.util.Map;

/** Registers the {@code local} backend. Public only because {@link java.util.ServiceLoader} needs that. */
public final class LocalProviderFactory implements SandboxProviderFactory {
    /** Does no I/O. */
    public LocalProviderFactory() {}

    @Override
    public String name() {
        return LocalProvider.NAME;
    }

    @Override
    public SandboxProvider open(Map<String, String> settings) {
        return new LocalProvider(LocalSettings.parse(settings));
    }
}
