package dev.rivumi.runtime.tools;

import dev.rivumi.gateway.Route;
import java.util.List;
import java.util.stream.Collectors;

/** Maven's settings.xml. Its local repository remembers where each file came from by id, so ids never vary. */
final class MavenSettings {
    private static final String SETTINGS = """
            <settings>
              <proxies>
            %s  </proxies>
              <mirrors>
            %s  </mirrors>
              <profiles>
                <profile>
                  <id>rivumi</id>
                  <repositories>
            %s      </repositories>
                  <pluginRepositories>
            %s      </pluginRepositories>
                </profile>
              </profiles>
              <activeProfiles><activeProfile>rivumi</activeProfile></activeProfiles>
            </settings>
            """;

    private MavenSettings() {}

    static String xml(List<Route> routes, List<String> allowedHosts, ProxyAddress proxy) {
        StringBuilder mirrors = new StringBuilder();
        // Each route is at least its own mirror, which gets it past Maven's block on plain HTTP.
        for (Route route : routes) {
            boolean standsForAll = mirrors.isEmpty() && allowedHosts.isEmpty();
            mirrors.append(mirror(route, standsForAll ? "external:*" : id(route)));
        }
        return SETTINGS.formatted(
                proxy("http", proxy) + proxy("https", proxy),
                mirrors,
                repositories("repository", routes),
                repositories("pluginRepository", routes));
    }

    private static String proxy(String protocol, ProxyAddress proxy) {
        return "    <proxy><id>" + protocol + "</id><protocol>" + protocol + "</protocol><host>" + proxy.host()
                + "</host><port>" + proxy.port() + "</port><nonProxyHosts>" + String.join("|", proxy.direct())
                + "</nonProxyHosts></proxy>\n";
    }

    private static String mirror(Route route, String of) {
        return "    <mirror>" + idAndUrl(route) + "<mirrorOf>" + of + "</mirrorOf></mirror>\n";
    }

    private static String repositories(String element, List<Route> routes) {
        return routes.stream()
                .map(route -> "        <" + element + ">" + idAndUrl(route) + "</" + element + ">\n")
                .collect(Collectors.joining());
    }

    /** A route's name holds nothing that XML would need escaped. */
    private static String idAndUrl(Route route) {
        return "<id>" + id(route) + "</id><url>" + ProxyAddress.urlOf(route) + "</url>";
    }

    private static String id(Route route) {
        return "rivumi-" + route.name();
    }
}
