package dev.rivumi.it.soak;

import dev.rivumi.it.ForwardingProvider;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A backend whose first attempt to destroy chosen sandboxes fails, which leaves them to the reaper. It names all it makes. */
final class FlakyDestroys extends ForwardingProvider {
    private final Set<String> failing = ConcurrentHashMap.newKeySet();

    FlakyDestroys(SandboxProvider real) {
        super(real);
    }

    void failOnce(String id) {
        failing.add(id);
    }

    @Override
    public Sandbox create(SandboxSpec spec) {
        System.out.println("made " + spec.id());
        return super.create(spec);
    }

    @Override
    public void destroy(String id) {
        if (failing.remove(id)) {
            throw new SandboxException(SandboxException.Kind.FAILED, "The soak fails this destroy.");
        }
        super.destroy(id);
    }
}
