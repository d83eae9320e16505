package dev.rivumi.gateway;

import dev.rivumi.gateway.egress.EgressRules;
import dev.rivumi.gateway.egress.HostRule;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a sandbox may reach besides the model. Start from {@link #none()}. Immutable; each {@code with} method returns a
 * changed copy.
 */
public final class Egress {
    private static final Egress NONE = new Egress(List.of(), List.of(), 8L << 30, 10_000);

    private final List<HostRule> rules;
    private final List<Route> routes;
    private final long maxBytes;
    private final int maxConnections;

    private Egress(List<HostRule> rules, List<Route> routes, long maxBytes, int maxConnections) {
        this.rules = rules;
        this.routes = routes;
        this.maxBytes = maxBytes;
        this.maxConnections = maxConnections;
    }

    /** Nothing at all, which is the default. */
    public static Egress none() {
        return NONE;
    }

    /**
     * Allows a host through the HTTP and CONNECT proxy: {@code host:port}, {@code *.domain:port} or
     * {@code address:port}. The port defaults to 443. A name that resolves to a loopback, private or link-local address
     * is refused unless that address has a rule of its own.
     *
     * @throws IllegalArgumentException if the rule is malformed
     */
    public Egress withHost(String rule) {
        return new Egress(append(rules, HostRule.parse(rule)), routes, maxBytes, maxConnections);
    }

    /**
     * Adds a named route.
     *
     * @throws IllegalArgumentException if there is one of that name already
     */
    public Egress withRoute(Route route) {
        if (routes.stream().anyMatch(other -> other.name().equals(route.name()))) {
            throw new IllegalArgumentException("There is a route named " + route.name() + " already. Rename one.");
        }
        return new Egress(rules, append(routes, route), maxBytes, maxConnections);
    }

    /** Caps the bytes that a run moves through routes and the proxy, both ways together. The default is 8 GiB. */
    public Egress withMaxBytes(long bytes) {
        if (bytes <= 0) {
            throw new IllegalArgumentException("The cap on bytes must be positive.");
        }
        return new Egress(rules, routes, bytes, maxConnections);
    }

    /** Caps the connections that a run makes through the proxy in all. The default is 10,000. */
    public Egress withMaxConnections(int connections) {
        if (connections <= 0) {
            throw new IllegalArgumentException("The cap on connections must be positive.");
        }
        return new Egress(rules, routes, maxBytes, connections);
    }

    /** The host rules, each with its port. */
    public List<String> hosts() {
        return rules.stream().map(HostRule::toString).toList();
    }

    /** The routes, in the order they were added. */
    public List<Route> routes() {
        return routes;
    }

    /** Whether there is no host and no route. */
    public boolean isEmpty() {
        return rules.isEmpty() && routes.isEmpty();
    }

    EgressRules values() {
        return new EgressRules(rules, routes.stream().map(route -> route.target).toList(), maxBytes, maxConnections);
    }

    @Override
    public String toString() {
        return "Egress[hosts=" + rules + ", routes=" + routes + "]";
    }

    private static <T> List<T> append(List<T> list, T element) {
        return Stream.concat(list.stream(), Stream.of(element)).toList();
    }
}
