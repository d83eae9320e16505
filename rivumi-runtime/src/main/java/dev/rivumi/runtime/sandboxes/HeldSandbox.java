package dev.rivumi.runtime.sandboxes;

import dev.rivumi.sandbox.Sandbox;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A sandbox, warm or new, that someone on this host answers for, and its way to the gateway. Thread-safe. */
public final class HeldSandbox {
    private final Role role;
    private final @Nullable String runId;
    private final Supplier<ProvisionedSandbox> source;
    private final GatewayTunnel uplink;
    private @Nullable ProvisionedSandbox provision;
    private boolean doomed;

    HeldSandbox(Role role, @Nullable String runId, Supplier<ProvisionedSandbox> source, GatewayTunnel uplink) {
        this.role = role;
        this.runId = runId;
        this.source = source;
        this.uplink = uplink;
    }

    public GatewayTunnel uplink() {
        return uplink;
    }

    /** Returns whether it was made under the lease of this host. */
    public boolean belongsTo(String host) {
        return provision().filter(own -> own.host().equals(host)).isPresent();
    }

    /** Claims or creates the sandbox, and gives it its egress. May be repeated if it was the store that failed. */
    public Sandbox create() {
        Sandbox sandbox = provision().orElseGet(this::obtain).open(role, runId);
        return new SandboxView(sandbox, uplink.equip(sandbox));
    }

    /** Destroys it within the backend's deadline, or else passes it to the reaper. Returns whether it is gone. */
    public boolean destroy() {
        synchronized (this) {
            doomed = true;
        }
        uplink.close();
        return provision().map(ProvisionedSandbox::destroy).orElse(true);
    }

    private synchronized Optional<ProvisionedSandbox> provision() {
        return Optional.ofNullable(provision);
    }

    private ProvisionedSandbox obtain() {
        ProvisionedSandbox obtained = source.get();
        synchronized (this) {
            if (!doomed) {
                provision = obtained;
                return obtained;
            }
        }
        obtained.destroy();
        throw ProvisionedSandbox.givenUp();
    }
}
