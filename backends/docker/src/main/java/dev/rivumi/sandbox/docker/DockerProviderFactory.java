package dev.rivumi.sandbox.docker;

import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviderFactory;
import java.util.Map;

/** Registers the {@code docker} backend. Public only because {@link java.util.ServiceLoader} needs that. */
public final class DockerProviderFactory implements SandboxProviderFactory {
    /** Does no I/O. */
    public DockerProviderFactory() {}

    @Override
    public String name() {
        return DockerProvider.NAME;
    }

    @Override
    public SandboxProvider open(Map<String, String> settings) {
        return new DockerProvider(DockerSettings.parse(settings));
    }
}
