package dev.rivumi.it;

import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A real backend, for tests that watch or break one of its calls. */
public abstract class ForwardingProvider implements SandboxProvider {
    private final SandboxProvider real;

    protected ForwardingProvider(SandboxProvider real) {
        this.real = real;
    }

    @Override
    public String name() {
        return real.name();
    }

    @Override
    public Probe probe() {
        return real.probe();
    }

    @Override
    public Sandbox create(SandboxSpec spec) {
        return real.create(spec);
    }

    @Override
    public void destroy(String id) {
        real.destroy(id);
    }

    @Override
    public Optional<List<SandboxInfo>> list(Map<String, String> labels) {
        return real.list(labels);
    }

    @Override
    public boolean canMount() {
        return real.canMount();
    }

    @Override
    public boolean canCopyOnWrite() {
        return real.canCopyOnWrite();
    }

    @Override
    public Duration destroyTimeout() {
        return real.destroyTimeout();
    }

    @Override
    public void close() {
        real.close();
    }
}
