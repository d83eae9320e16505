package dev.rivumi.gateway.egress;

import dev.rivumi.gateway.Route;
import dev.rivumi.gateway.http.Refusal;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * Maps paths on the gateway to a route's URLs, and back.
 *
 * <p>A Python index keeps its files outside its own URL. A link to one is given to the sandbox with a signature, so that
 * it can fetch that file and nothing else there.
 */
final class RouteUrls {
    private static final Pattern SIGNED = Pattern.compile("-/file/(\\p{XDigit}{32})(/.*?)(\\.metadata)?");
    private static final Pattern DISTRIBUTION = Pattern.compile(".*\\.(whl|zip|egg|tgz|tar\\.(gz|bz2|xz))");

    private final ByteString signingKey;

    RouteUrls() {
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        signingKey = ByteString.of(key);
    }

    /** The URL that a path below the route's own stands for. */
    HttpUrl toUpstream(RouteTarget route, String relativePath, @Nullable String query) throws Refusal {
        HttpUrl base = route.base();
        if (!RoutePath.staysBelow(relativePath)) {
            throw escape(route);
        }
        String path = base.encodedPath() + relativePath;
        Matcher signed = SIGNED.matcher(relativePath);
        if (route.kind() == Route.Kind.PIP && signed.matches()) {
            byte[] expected = sign(route, signed.group(2)).toByteArray();
            if (!MessageDigest.isEqual(
                    expected, ByteString.decodeHex(signed.group(1)).toByteArray())) {
                throw escape(route);
            }
            path = relativePath.substring(signed.start(2));
        } else if (route.kind() == Route.Kind.NPM && relativePath.endsWith(".tgz")) {
            // Given a lock file, npm puts the whole path of its URL, the registry's or the route's, after the route's.
            String lockedPath = "/" + relativePath;
            if (lockedPath.startsWith(route.path())) {
                path = base.encodedPath() + lockedPath.substring(route.path().length());
            } else if (lockedPath.startsWith(base.encodedPath())
                    // What ends right before "/-/" is a package, such as npm itself in a registry at /npm.
                    && !lockedPath.startsWith(base.encodedPath() + "-/")) {
                path = lockedPath;
            }
        }
        return base.newBuilder().encodedPath(path).encodedQuery(query).build();
    }

    /** The path, query and fragment on the gateway that stand for a URL which {@code route} named, if any do. */
    Optional<String> toGateway(RouteTarget route, EgressRules egress, HttpUrl url) {
        String path = url.encodedPath();
        String rest = (url.encodedQuery() == null ? "" : "?" + url.encodedQuery())
                + (url.encodedFragment() == null ? "" : "#" + url.encodedFragment());
        Optional<String> below = Stream.concat(Stream.of(route), egress.routes().stream())
                .filter(other -> sameOrigin(other.base(), url)
                        && path.startsWith(other.base().encodedPath()))
                .findFirst()
                .map(other ->
                        other.path() + path.substring(other.base().encodedPath().length()) + rest);
        if (below.isEmpty()
                && route.kind() == Route.Kind.PIP
                && sameOrigin(route.base(), url)
                && DISTRIBUTION.matcher(path).matches()) {
            return Optional.of(route.path() + "-/file/" + sign(route, path).hex() + path + rest);
        }
        return below;
    }

    static boolean sameOrigin(HttpUrl one, HttpUrl other) {
        return one.scheme().equals(other.scheme()) && one.host().equals(other.host()) && one.port() == other.port();
    }

    private ByteString sign(RouteTarget route, String path) {
        return ByteString.encodeUtf8(route.base() + " " + path)
                .hmacSha256(signingKey)
                .substring(0, 16);
    }

    private static Refusal escape(RouteTarget route) {
        return new Refusal(
                403,
                "path_not_allowed",
                "The path leads out of route " + route.name() + ". The operator can give the route a wider base URL.");
    }
}
