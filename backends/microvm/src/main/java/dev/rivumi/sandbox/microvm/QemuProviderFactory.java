package dev.rivumi.sandbox.microvm;

import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviderFactory;
import java.util.Map;

/** Registers the {@code qemu} backend. Public only because {@link java.util.ServiceLoader} needs that. */
public final class QemuProviderFactory implements SandboxProviderFactory {
    /** Does no I/O. */
    public QemuProviderFactory() {}

    @Override
    public String name() {
        return "qemu";
    }

    @Override
    public SandboxProvider open(Map<String, String> settings) {
        VmSettings parsed = new VmSettings(name(), settings, Qemu.SETTINGS);
        return new VmProvider(parsed, new Qemu(parsed));
    }
}
