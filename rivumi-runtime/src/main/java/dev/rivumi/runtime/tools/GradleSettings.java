package dev.rivumi.runtime.tools;

import dev.rivumi.gateway.Route;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gradle's proxy properties and init script. */
final class GradleSettings {
    /** It changes the repositories that a build declares, since adding any would override or fail some builds' own. */
    private static final String SCRIPT = """
            // Sends each repository to the route that serves it, or else, unless its host is allowed, to the first route.
            def reroute = { repositories ->
                repositories.withType(MavenArtifactRepository).all { repository ->
                    def url = repository.url
                    if (url?.scheme in ['http', 'https'] && !routes.any { url.toString().startsWith(it.value) }) {
                        def declared = url.toString().endsWith('/') ? url.toString() : url.toString() + '/'
                        def route = routes.find { declared.startsWith(it.key) }
                        def host = url.host + ':' + (url.port > 0 ? url.port : url.scheme == 'http' ? 80 : 443)
                        if (route || !hosts.any { it.startsWith('*') ? host.endsWith(it.substring(1)) : host == it }) {
                            def target = route ? route.value + declared.substring(route.key.length()) : routes.values().first()
                            repository.url = new URI(target)
                            repository.allowInsecureProtocol = true
                        }
                    }
                }
            }
            if (routes && org.gradle.util.GradleVersion.current() >= org.gradle.util.GradleVersion.version('6.8')) {
                beforeSettings { settings ->
                    reroute(settings.buildscript.repositories)
                    reroute(settings.pluginManagement.repositories)
                    reroute(settings.dependencyResolutionManagement.repositories)
                }
                settingsEvaluated { settings ->
                    if (settings.pluginManagement.repositories.empty) {
                        settings.pluginManagement.repositories.gradlePluginPortal()
                    }
                }
                allprojects { project ->
                    reroute(project.buildscript.repositories)
                    reroute(project.repositories)
                }
            }
            """;

    private GradleSettings() {}

    /** No host is direct, because Java adds all of loopback, and so the routes, to any list but an empty one. */
    static String properties(ProxyAddress proxy) {
        return Stream.of("systemProp.http.", "systemProp.https.")
                .map(prefix -> prefix + "proxyHost=" + proxy.host() + "\n" + prefix + "proxyPort=" + proxy.port() + "\n"
                        + prefix + "nonProxyHosts=\n")
                .collect(Collectors.joining());
    }

    static String initScript(List<Route> routes, List<String> allowedHosts) {
        StringBuilder script = new StringBuilder("def routes = [:]\ndef hosts = []\n");
        routes.forEach(route ->
                script.append("routes[" + quote(route.baseUrl()) + "] = " + quote(ProxyAddress.urlOf(route)) + "\n"));
        allowedHosts.forEach(host -> script.append("hosts << " + quote(host) + "\n"));
        return script + SCRIPT;
    }

    /** URIs and host rules hold no backslash or line break. */
    private static String quote(Object text) {
        return "'" + text.toString().replace("'", "\\'") + "'";
    }
}
