package dev.rivumi.runtime.tools;

import dev.rivumi.gateway.Egress;
import dev.rivumi.gateway.Route;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The proxy, as a sandbox sees it.
 *
 * @param direct the hosts that mean the sandbox itself, where a project's tests start their servers
 */
record ProxyAddress(String host, int port, List<String> direct) {
    private static final List<String> LOOPBACK = List.of("localhost", "127.0.0.1");

    /** The gateway takes a proxied request for any loopback address as its own, and this one is never direct. */
    private static final URI FIXED_ORIGIN = URI.create("http://127.0.0.2");

    /** A loopback name that the operator has allowed means the host's loopback, and so goes through the proxy. */
    static ProxyAddress of(InetSocketAddress tunnel, Egress egress) {
        List<String> direct = LOOPBACK.stream()
                .filter(name -> egress.hosts().stream().noneMatch(rule -> rule.startsWith(name + ":")))
                .toList();
        return new ProxyAddress(tunnel.getHostString(), tunnel.getPort(), direct);
    }

    /** Returns a URL that is the same in every sandbox, and leads to the route through the proxy. */
    static URI urlOf(Route route) {
        return FIXED_ORIGIN.resolve(route.path());
    }

    String url() {
        return "http://" + host + ":" + port;
    }

    String noProxy() {
        return Stream.concat(direct.stream(), Stream.of(host + ":" + port)).collect(Collectors.joining(","));
    }
}
