package dev.rivumi.sandbox.microvm;

import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviderFactory;
import java.util.Map;

/** Registers the {@code firecracker} backend. Public only because {@link java.util.ServiceLoader} needs that. */
public final class FirecrackerProviderFactory implements SandboxProviderFactory {
    /** Does no I/O. */
    public FirecrackerProviderFactory() {}

    @Override
    public String name() {
        return "firecracker";
    }

    @Override
    public SandboxProvider open(Map<String, String> settings) {
        VmSettings parsed = new VmSettings(name(), settings, Firecracker.SETTINGS);
        return new VmProvider(parsed, new Firecracker(parsed));
    }
}
