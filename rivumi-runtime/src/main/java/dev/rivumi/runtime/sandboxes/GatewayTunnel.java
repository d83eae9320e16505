package dev.rivumi.runtime.sandboxes;

import dev.rivumi.gateway.Egress;
import dev.rivumi.gateway.Entrance;
import dev.rivumi.gateway.Route;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.presets.SetupPreset;
import dev.rivumi.runtime.tools.EgressSettings;
import dev.rivumi.runtime.tools.UserPrograms;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxSpec;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One sandbox's way to the gateway. The tunnel is opened only when something needs it. Thread-safe. */
public final class GatewayTunnel implements AutoCloseable {
    private final @Nullable Entrance entrance;
    private final Environment environment;
    private final SandboxSpec spec;
    private @Nullable InetSocketAddress address;

    GatewayTunnel(@Nullable Entrance entrance, Environment environment, SandboxSpec spec) {
        this.entrance = entrance;
        this.environment = environment;
        this.spec = spec;
    }

    /** Returns the model gateway's URL as code in the sandbox sees it. */
    public URI gatewayUrl(Sandbox sandbox) {
        InetSocketAddress inside = tunnel(sandbox);
        return URI.create("http://" + inside.getHostString() + ":" + inside.getPort() + "/v1");
    }

    public void shareCapsWith(GatewayTunnel other) {
        if (entrance != null && other.entrance != null) {
            entrance.shareCapsWith(other.entrance);
        }
    }

    /** Cuts every connection, and waits briefly until the model calls among them have been charged. Idempotent. */
    @Override
    public void close() {
        if (entrance != null) {
            entrance.close();
        }
    }

    /** Points the sandbox's tools at what its environment lets it reach, and returns the variables that they need. */
    Map<String, String> equip(Sandbox sandbox) {
        Map<String, String> variables = new HashMap<>(pointAtGateway(sandbox));
        if (installsWithPip()) {
            variables.putAll(UserPrograms.onPath(sandbox));
        }
        return variables;
    }

    private boolean installsWithPip() {
        return environment.egress().routes().stream().anyMatch(route -> route.kind() == Route.Kind.PIP)
                || environment
                        .setup()
                        .filter(setup -> setup.commands().contains(SetupPreset.PIP.command()))
                        .isPresent();
    }

    private Map<String, String> pointAtGateway(Sandbox sandbox) {
        Egress egress = environment.egress();
        if (egress.isEmpty()) {
            return Map.of();
        }
        if (!sandbox.canTunnel()) {
            throw new SandboxException(
                    SandboxException.Kind.UNSUPPORTED,
                    "The environment's egress needs a tunnel, which this backend does not have. Put the dependencies"
                            + " in the image and leave the egress out, or use another backend.");
        }
        EgressSettings settings = new EgressSettings(egress, spec, tunnel(sandbox));
        sandbox.write(settings.files());
        return settings.variables();
    }

    private synchronized InetSocketAddress tunnel(Sandbox sandbox) {
        if (address == null) {
            address = sandbox.tunnel(Objects.requireNonNull(entrance, "entrance")::connect);
        }
        return address;
    }
}
