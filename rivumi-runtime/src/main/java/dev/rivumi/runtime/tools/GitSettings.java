package dev.rivumi.runtime.tools;

import dev.rivumi.gateway.Route;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Git's configuration, which rewrites each URL by the longest prefix that it lists. */
final class GitSettings {
    /** What can go on from a name, host or port, in a URL that is not below it. */
    private static final String CONTINUATIONS =
            "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~%+:@";

    private GitSettings() {}

    static String config(List<Route> routes) {
        Map<String, String> rewrites = new LinkedHashMap<>();
        for (Route route : routes) {
            rewrites.putIfAbsent(base(route), ProxyAddress.urlOf(route).toString());
            // A base URL that is itself a repository is usually written without its last slash.
            rewrites.putIfAbsent(bare(route), ProxyAddress.urlOf(route).toString());
        }
        // So a route to /team would also take /team-labs, but for a longer prefix.
        for (Route route : routes) {
            CONTINUATIONS
                    .chars()
                    .mapToObj(next -> bare(route) + (char) next)
                    .forEach(neighbour -> rewrites.putIfAbsent(neighbour, rewrite(neighbour, routes)));
        }
        StringBuilder config = new StringBuilder();
        rewrites.forEach((from, to) -> config.append("[url \"" + to + "\"]\n\tinsteadOf = \"" + from + "\"\n"));
        return config.toString();
    }

    /** Returns the URL on the narrowest route that holds it, or else as it is. */
    private static String rewrite(String url, List<Route> routes) {
        return routes.stream()
                .filter(route -> url.startsWith(base(route)))
                .max(Comparator.comparingInt(route -> base(route).length()))
                .map(route ->
                        ProxyAddress.urlOf(route) + url.substring(base(route).length()))
                .orElse(url);
    }

    private static String base(Route route) {
        return route.baseUrl().toString();
    }

    private static String bare(Route route) {
        return base(route).substring(0, base(route).length() - 1);
    }
}
