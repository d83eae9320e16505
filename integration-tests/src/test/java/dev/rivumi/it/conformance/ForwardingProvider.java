package dev.rivumi.it.conformance;

import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;

/** The local backend, for a test to break in one place. */
class ForwardingProvider implements SandboxProvider {
    final SandboxProvider real = SandboxProviders.load("local");

    @Override
    public String name() {
        return "broken";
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
    public void close() {
        real.close();
    }
}
