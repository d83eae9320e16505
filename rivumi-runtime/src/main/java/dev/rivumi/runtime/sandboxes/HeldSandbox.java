package dev.rivumi.runtime.sandboxes;

import dev.rivumi.sandbox.Sandbox;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A sandbox, warm or new, that someone on this host answers for, and its way to the gateway. Thread-safe. */
public final class HeldSandbox {
    private final SandboxRole role;
    private final @Nullable String runId;
    private final Supplier<ProvisionedSandbox> source;
    private final GatewayTunnel tunnel;
    private @Nullable ProvisionedSandbox provisioned;
    private boolean doomed;

    HeldSandbox(SandboxRole role, @Nullable String runId, Supplier<ProvisionedSandbox> source, GatewayTunnel tunnel) {
        this.role = role;
        this.runId = runId;
        this.source = source;
        this.tunnel = tunnel;
    }

    public GatewayTunnel tunnel() {
        return tunnel;
    }

    /** Returns whether it was made under the lease of this host. */
    public boolean belongsTo(String host) {
        return provisioned().filter(own -> own.host().equals(host)).isPresent();
    }

    /** Claims or creates the sandbox, and gives it its egress. May be repeated if it was the store that failed. */
    public Sandbox create() {
        Sandbox sandbox = provisioned().orElseGet(this::obtain).open(role, runId);
        return new SandboxView(sandbox, tunnel.equip(sandbox));
    }

    /** Destroys it within the backend's deadline, or else passes it to the reaper. Returns whether it is gone. */
    public boolean destroy() {
        synchronized (this) {
            doomed = true;
        }
        tunnel.close();
        return provisioned().map(ProvisionedSandbox::destroy).orElse(true);
    }

    private synchronized Optional<ProvisionedSandbox> provisioned() {
        return Optional.ofNullable(provisioned);
    }

    private ProvisionedSandbox obtain() {
        ProvisionedSandbox obtained = source.get();
        synchronized (this) {
            if (!doomed) {
                provisioned = obtained;
                return obtained;
            }
        }
        obtained.destroy();
        throw ProvisionedSandbox.givenUp();
    }
}
