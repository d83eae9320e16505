package dev.rivumi.runtime.sandboxes;

import dev.rivumi.gateway.Egress;
import dev.rivumi.gateway.Entrance;
import dev.rivumi.sandbox.Sandbox;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One sandbox's way to the gateway. The tunnel is opened only when something needs it. Thread-safe. */
public final class Uplink implements AutoCloseable {
    private final Entrance entrance;
    private final Egress egress;
    private @Nullable InetSocketAddress address;

    Uplink(Entrance entrance, Egress egress) {
        this.entrance = entrance;
        this.egress = egress;
    }

    /** Returns the model gateway's URL as code in the sandbox sees it. */
    public URI gatewayUrl(Sandbox sandbox) {
        InetSocketAddress inside = tunnel(sandbox);
        return URI.create("http://" + inside.getHostString() + ":" + inside.getPort() + "/v1");
    }

    /** Cuts every connection, and waits briefly until the model calls among them have been charged. Idempotent. */
    @Override
    public void close() {
        entrance.close();
    }

    /** Points the sandbox's tools at what its environment lets it reach, and returns the variables that they need. */
    Map<String, String> equip(Sandbox sandbox) {
        if (egress.isEmpty()) {
            return Map.of();
        }
        InetSocketAddress inside = tunnel(sandbox);
        String proxy = "http://" + inside.getHostString() + ":" + inside.getPort();
        // Loopback is the sandbox's own, unless the operator allowed the host's.
        String direct = Stream.of("localhost", "127.0.0.1")
                .filter(name -> egress.hosts().stream().noneMatch(rule -> (rule + ":").startsWith(name + ":")))
                .collect(Collectors.joining(","));
        Map<String, String> variables = new HashMap<>();
        Map.of("http_proxy", proxy, "https_proxy", proxy, "no_proxy", direct).forEach((name, value) -> {
            variables.put(name, value);
            variables.put(name.toUpperCase(Locale.ROOT), value);
        });
        return variables;
    }

    private synchronized InetSocketAddress tunnel(Sandbox sandbox) {
        if (address == null) {
            address = sandbox.tunnel(entrance::connect);
        }
        return address;
    }
}
