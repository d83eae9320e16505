package dev.rivumi.gateway.cache;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** Tells by its URL a file that is published once: its name holds a version that does not move. */
public enum ReleaseLayout {
    /** An artifact, POM, signature or checksum, named as its two folders are. */
    MAVEN(".*/(?<artifact>[^/]+)/(?<version>(?=[^/]*\\d)[^/]+)/\\k<artifact>-\\k<version>[.-][^/]*\\w"),
    /** A package's tarball. */
    NPM(".*/-/(@[^/]+/)?[^/]+?-(?<version>\\d+\\.\\d+\\.\\d+[^/]*)\\.tgz"),
    /** A wheel or a source distribution. */
    PYTHON(".*/[^/]+?-(?<version>\\d[^/]*)\\.(whl|zip|tar\\.(gz|bz2|xz))"),
    /** The same below its own digest, as a Python index keeps it on a host for files. */
    PYTHON_BY_DIGEST(".*/\\p{XDigit}{2}/\\p{XDigit}{2}/\\p{XDigit}{60}/(?<version>[^/]+)\\.(whl|zip|tar\\.gz)");

    /** No parameter or escape by which a server could take the path for another, and too short to be slow to match. */
    private static final Pattern PLAIN = Pattern.compile("[\\w./@+~-]{1,512}");

    private static final Pattern MOVING = Pattern.compile("(?i)snapshot|latest|nightly|[.-]dev|\\+$");

    private final Pattern layout;

    ReleaseLayout(String layout) {
        this.layout = Pattern.compile(layout);
    }

    /** Whether the URL names such a file. */
    public boolean matches(HttpUrl url) {
        String path = url.encodedPath().replace("%2B", "+").replace("%40", "@");
        Matcher file = layout.matcher(path);
        return url.query() == null
                && PLAIN.matcher(path).matches()
                && file.matches()
                && !MOVING.matcher(file.group("version")).find();
    }
}
