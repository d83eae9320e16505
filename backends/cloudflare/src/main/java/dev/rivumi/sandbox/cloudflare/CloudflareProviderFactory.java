package dev.rivumi.sandbox.cloudflare;

import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviderFactory;
import java.util.Map;

/** Registers the {@code cloudflare} backend. Public only because {@link java.util.ServiceLoader} needs that. */
public final class CloudflareProviderFactory implements SandboxProviderFactory {
    /** Does no I/O. */
    public CloudflareProviderFactory() {}

    @Override
    public String name() {
        return CloudflareProvider.NAME;
    }

    @Override
    public SandboxProvider open(Map<String, String> settings) {
        return new CloudflareProvider(new CloudflareSettings(settings, System.getenv(CloudflareSettings.KEY_VARIABLE)));
    }
}
