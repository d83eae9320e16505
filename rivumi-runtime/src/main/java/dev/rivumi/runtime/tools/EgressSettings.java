package dev.rivumi.runtime.tools;

import dev.rivumi.core.tree.Tree;
import dev.rivumi.gateway.Egress;
import dev.rivumi.gateway.Route;
import dev.rivumi.runtime.Environment;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxSpec;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The variables and files that make Maven, Gradle, npm, pip, git and curl use one sandbox's routes and proxy.
 *
 * <p>Tools key their caches by URL, and the tunnel's port differs between sandboxes. So they are given each route's
 * fixed URL, and the port appears only as that of the proxy.
 */
public final class EgressSettings {
    private static final String MAVEN = Sandbox.HOME + "/.m2/settings.xml";
    private static final String GRADLE_HOME = Sandbox.HOME + "/.gradle";
    private static final String GRADLE_PROXY = GRADLE_HOME + "/gradle.properties";
    private static final String GRADLE_ROUTES = GRADLE_HOME + "/init.d/rivumi.gradle";
    private static final String GIT = Sandbox.HOME + "/.config/git/config";
    private static final Set<String> FILES = Set.of(MAVEN, GRADLE_PROXY, GRADLE_ROUTES, GIT);
    private static final String ROUTES_URL = "RIVUMI_ROUTES_URL";

    private final Egress egress;
    private final SandboxSpec spec;
    private final ProxyAddress proxy;

    /** @param tunnel the gateway's address as code in the sandbox sees it */
    public EgressSettings(Egress egress, SandboxSpec spec, InetSocketAddress tunnel) {
        this.egress = egress;
        this.spec = spec;
        proxy = ProxyAddress.of(tunnel, egress);
    }

    /** Returns whether each sandbox of the environment is given this absolute path anew, so that no copy may hold it. */
    public static boolean isSupplied(Environment environment, String path) {
        return isMounted(environment.sandbox(), path) || (!environment.egress().isEmpty() && isFile(path));
    }

    public static boolean isMounted(SandboxSpec spec, String path) {
        return spec.mounts().stream().anyMatch(mount -> (path + "/").startsWith(mount.target() + "/"));
    }

    /** Asks a sandbox of unknown origin whether it was given the settings. */
    public static boolean areIn(Sandbox sandbox) {
        return sandbox.run(Command.of("printenv", ROUTES_URL).withFolder("/")).succeeded();
    }

    public static boolean isFile(String path) {
        return FILES.contains(path);
    }

    /** Returns whether an absolute path is one of the files, or a folder above one. */
    public static boolean leadsToFile(String path) {
        return FILES.stream().anyMatch(file -> (file + "/").startsWith(path + "/"));
    }

    /** Returns a home folder without what would replace the files or stand in their way. */
    public static Tree makeRoomIn(Tree home) {
        return home.filter(entry -> {
            String path = Sandbox.HOME + "/" + entry.path();
            return FILES.stream().noneMatch(file -> (path + "/").startsWith(file + "/"))
                    && (entry.isFolder() || !leadsToFile(path));
        });
    }

    /** Returns the files, but for any that the operator has mounted over. */
    public List<SandboxFile> files() {
        List<Route> maven = routes(Route.Kind.MAVEN);
        return Stream.of(
                        SandboxFile.of(MAVEN, MavenSettings.xml(maven, egress.hosts(), proxy)),
                        SandboxFile.of(GRADLE_PROXY, GradleSettings.properties(proxy)),
                        SandboxFile.of(GRADLE_ROUTES, GradleSettings.initScript(maven, egress.hosts())),
                        SandboxFile.of(GIT, GitSettings.config(routes(Route.Kind.GIT))))
                .filter(file -> !isMounted(spec, file.path()))
                .toList();
    }

    /** Returns the variables, but for any that the operator has set. */
    public Map<String, String> variables() {
        Map<String, String> variables = new HashMap<>();
        Map.of("http_proxy", proxy.url(), "https_proxy", proxy.url(), "no_proxy", proxy.noProxy())
                .forEach((name, value) -> {
                    variables.put(name, value);
                    variables.put(name.toUpperCase(Locale.ROOT), value);
                });
        variables.put(ROUTES_URL, proxy.url() + "/routes");
        variables.put("GRADLE_USER_HOME", GRADLE_HOME);
        // The system's Python is read-only here, so pip installs in HOME, which Debian's refuses without this.
        variables.put("PIP_BREAK_SYSTEM_PACKAGES", "1");
        addNpm(variables);
        addPip(variables);
        variables.keySet().removeAll(spec.variables().keySet());
        // Java takes the home folder from /etc/passwd, which an image decides.
        variables.put(
                "MAVEN_OPTS",
                "-Duser.home=" + Sandbox.HOME + " " + spec.variables().getOrDefault("MAVEN_OPTS", ""));
        return variables;
    }

    private void addNpm(Map<String, String> variables) {
        List<Route> routes = routes(Route.Kind.NPM);
        if (routes.isEmpty()) {
            return;
        }
        variables.put("npm_config_registry", ProxyAddress.urlOf(routes.get(0)).toString());
        // An audit is a POST, which a read-only route refuses.
        variables.put("npm_config_audit", "false");
        variables.put("npm_config_update_notifier", "false");
        // A lock file in the patch must not name the route.
        variables.put("npm_config_omit_lockfile_registry_resolved", "true");
        if (routes.size() == 1) {
            variables.put("npm_config_replace_registry_host", "always");
        }
    }

    private void addPip(Map<String, String> variables) {
        List<URI> urls =
                routes(Route.Kind.PIP).stream().map(ProxyAddress::urlOf).toList();
        if (urls.isEmpty()) {
            return;
        }
        variables.put("PIP_INDEX_URL", urls.get(0).toString());
        if (urls.size() > 1) {
            variables.put(
                    "PIP_EXTRA_INDEX_URL",
                    urls.stream().skip(1).map(URI::toString).collect(Collectors.joining(" ")));
        }
        variables.put("PIP_TRUSTED_HOST", urls.get(0).getAuthority());
        variables.put("PIP_DISABLE_PIP_VERSION_CHECK", "1");
    }

    private List<Route> routes(Route.Kind kind) {
        return egress.routes().stream().filter(route -> route.kind() == kind).toList();
    }
}
