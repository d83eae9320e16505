package dev.rivumi.sandbox.local.view;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files that tools keep in their own folders, and that may hold a password or a key. */
final class ToolSettings {
    static final List<String> FIXED_PATHS = List.of(
            // All that lies in these is somebody's settings or sources.
            "/usr/etc",
            "/usr/local/etc",
            "/usr/src",
            "/usr/local/src",
            // Where Yarn keeps root's settings, and where the official images keep Bundler's and Cargo's.
            "/usr/local/share/.*rc",
            "/usr/local/bundle/config*",
            "/usr/local/cargo/config*");

    private static final List<String> PLACES = List.of(
            "",
            "conf",
            "etc",
            "etc/conda",
            "ssl",
            "security",
            "management",
            "conf/security",
            "conf/management",
            "lib/security",
            "lib/management",
            "jre/lib/security",
            "jre/lib/management",
            "lib/node_modules/npm");

    private static final Pattern SETTINGS = Pattern.compile(String.join(
            "|",
            "\\.?(npmrc|yarnrc(\\.yml)?|gemrc|condarc(\\.d)?|mambarc|netrc|pypirc|gitconfig|git-credentials)",
            "\\.?(curlrc|wgetrc|pgpass|pg_service\\.conf|my\\.cnf|mavenrc|ivysettings\\.xml)",
            "\\.(env(\\..+)?|m2|gradle|ssh|aws|docker|kube|gnupg|config|boto)",
            "pip\\.(conf|ini)|uv\\.toml|config\\.toml|auth\\.json|Renviron\\.site|php\\.ini",
            "settings(-security)?\\.xml|gradle\\.properties|init\\.d|sbtopts|tomcat-users\\.xml",
            "jmxremote\\.password|credentials(\\.(toml|json|xml))?|private|keystore",
            ".*\\.(jks|jceks|p12|pfx|keystore|key)"));

    /** Tools need the defaults in these, so they are hidden only once a secret has been put in. */
    private static final Pattern DEFAULTS = Pattern.compile(
            "(net|management)\\.properties|go\\.env|openssl\\.cnf|(server|context)\\.xml|Rprofile\\.site|.*\\.pem");

    private static final Pattern SECRET =
            Pattern.compile("(?im)^[^#\\n]*?(PRIVATE KEY|(?<!challenge)password\\h*[=:]|://[^/\\s]+@)");

    private ToolSettings() {}

    /** Returns the real paths of those in a tool's folder. */
    static Stream<Path> in(HostFolders host, Path home) {
        return PLACES.stream()
                .flatMap(place -> host.list(home.resolve(place)).stream())
                .filter(entry -> mayHoldSecret(host, entry))
                .flatMap(entry -> HostFolders.real(entry).stream());
    }

    /** Returns what a sandbox reads in place of a hidden file. Maven refuses settings that are empty. */
    static String standIn(Path file) {
        return file.endsWith("settings.xml") ? "<settings/>\n" : "";
    }

    private static boolean mayHoldSecret(HostFolders host, Path entry) {
        String name = HostFolders.name(entry);
        return SETTINGS.matcher(name).matches()
                || (DEFAULTS.matcher(name).matches()
                        && Files.isRegularFile(entry, LinkOption.NOFOLLOW_LINKS)
                        && SECRET.matcher(host.read(entry)).find());
    }
}
