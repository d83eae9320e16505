package dev.rivumi.it.guarantees;

import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** The real local backend, with a record of what was created and a switch that makes destruction fail. */
final class WatchedProvider implements SandboxProvider {
    final List<String> created = new CopyOnWriteArrayList<>();
    volatile boolean failDestroy;

    private final SandboxProvider local = SandboxProviders.load("local");

    @Override
    public String name() {
        return local.name();
    }

    @Override
    public Probe probe() {
        return local.probe();
    }

    @Override
    public Sandbox create(SandboxSpec spec) {
        created.add(spec.id());
        return local.create(spec);
    }

    @Override
    public void destroy(String id) {
        if (failDestroy) {
            throw new SandboxException(SandboxException.Kind.FAILED, "The test keeps it alive.");
        }
        local.destroy(id);
    }

    @Override
    public Optional<List<SandboxInfo>> list(Map<String, String> labels) {
        return local.list(labels);
    }

    @Override
    public boolean canMount() {
        return local.canMount();
    }

    @Override
    public void close() {
        local.close();
    }
}
