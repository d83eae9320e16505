package dev.rivumi.gateway.egress;

import java.util.List;
import java.util.Optional;

/** The values of an {@code Egress}. */
public record EgressRules(List<HostRule> hosts, List<RouteTarget> routes, long maxBytes, int maxConnections) {
    boolean allows(Destination destination) {
        return hosts.stream().anyMatch(rule -> rule.matches(destination));
    }

    Optional<RouteTarget> route(String name) {
        return routes.stream().filter(route -> route.name().equals(name)).findFirst();
    }
}
