package dev.rivumi.gateway.egress;

import dev.rivumi.gateway.http.Refusal;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.List;
import okhttp3.Dns;
import okhttp3.OkHttpClient;

/**
 * A destination that is on the allow list, with the addresses that were checked. The name is
 * not resolved again, so its owner cannot change the answer between the check and the connection.
 *
 * @param addresses empty only behind an upstream proxy, when this host cannot resolve outside names
 */
record AllowedHost(Destination destination, Proxy proxy, List<InetAddress> addresses) {
    /** Equal for equal answers, so that OkHttp can pool the connections. */
    private record Pinned(List<InetAddress> addresses) implements Dns {
        @Override
        public List<InetAddress> lookup(String hostname) {
            return addresses;
        }
    }

    /** Checks a destination, using the client's resolver and proxy settings. It opens no connection. */
    static AllowedHost of(Destination destination, boolean tls, EgressRules egress, OkHttpClient client)
            throws Refusal {
        // First, since even a look-up carries data out.
        if (!egress.allows(destination)) {
            throw new Refusal(
                    403,
                    "host_not_allowed",
                    "The sandbox may not connect to " + destination + ". The operator can allow it with "
                            + "Egress.withHost(\"" + destination + "\").");
        }
        Proxy proxy = proxyFor(destination, tls, client);
        boolean direct = proxy.type() == Proxy.Type.DIRECT;
        List<InetAddress> resolved = resolve(destination, client.dns());
        if (resolved.isEmpty() && direct) {
            throw new Refusal(502, "unknown_host", "The name " + destination.host() + " does not resolve.");
        }
        List<InetAddress> open = resolved.stream()
                .filter(address -> IpAddresses.isPublic(address) || egress.allows(at(address, destination.port())))
                .toList();
        // An upstream proxy picks the address itself, so there every one must be good.
        if (direct ? open.isEmpty() : open.size() < resolved.size()) {
            throw new Refusal(
                    403,
                    "address_not_allowed",
                    "The name " + destination.host() + " resolves to a loopback, private or link-local address. The "
                            + "operator can allow that address too, with Egress.withHost(\"ADDRESS:"
                            + destination.port() + "\").");
        }
        return new AllowedHost(destination, proxy, open);
    }

    /** Returns a client that can reach only these addresses. */
    OkHttpClient pin(OkHttpClient client) {
        OkHttpClient.Builder pinned = client.newBuilder().proxy(proxy);
        return (proxy.type() == Proxy.Type.DIRECT ? pinned.dns(new Pinned(addresses)) : pinned).build();
    }

    private static List<InetAddress> resolve(Destination destination, Dns dns) {
        if (destination.address().isPresent()) {
            return List.of(destination.address().get());
        }
        try {
            return dns.lookup(destination.host());
        } catch (UnknownHostException e) {
            return List.of();
        }
    }

    private static Destination at(InetAddress address, int port) {
        String text = address.getHostAddress();
        return new Destination(address instanceof Inet6Address ? text.replaceFirst("%.*", "") : text, port);
    }

    private static Proxy proxyFor(Destination destination, boolean tls, OkHttpClient client) {
        Proxy fixed = client.proxy();
        if (fixed != null) {
            return fixed;
        }
        // A URI has no host if the name holds an underscore.
        URI uri = URI.create(
                (tls ? "https://" : "http://") + destination.toString().replace('_', '-'));
        List<Proxy> proxies = client.proxySelector().select(uri);
        return proxies == null || proxies.isEmpty() ? Proxy.NO_PROXY : proxies.get(0);
    }
}
