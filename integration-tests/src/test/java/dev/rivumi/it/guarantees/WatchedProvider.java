package dev.rivumi.it.guarantees;

import dev.rivumi.it.ForwardingProvider;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The real local backend, with a record of what was created and a switch that makes destruction fail. */
final class WatchedProvider extends ForwardingProvider {
    final List<String> created = new CopyOnWriteArrayList<>();
    volatile boolean failDestroy;

    WatchedProvider() {
        super(SandboxProviders.load("local"));
    }

    @Override
    public Sandbox create(SandboxSpec spec) {
        created.add(spec.id());
        return super.create(spec);
    }

    @Override
    public void destroy(String id) {
        if (failDestroy) {
            throw new SandboxException(SandboxException.Kind.FAILED, "The test keeps it alive.");
        }
        super.destroy(id);
    }
}
