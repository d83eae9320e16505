package dev.rivumi.gateway.egress;

import dev.rivumi.gateway.Route;
import dev.rivumi.gateway.cache.DownloadCache;
import dev.rivumi.gateway.cache.ReleaseLayout;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.Headers;
import okhttp3.HttpUrl;

/** One owner's part of the download cache: which reads on a route it serves, and what sets them apart. */
public record RouteCache(DownloadCache downloads, String owner) {
    /** All that such a read sends beside the credential, so that no sandbox has a say in what others will get. */
    static final Headers REQUEST_HEADERS = Headers.of("Accept", "*/*", "Accept-Encoding", "identity");

    private static final Pattern CHECKSUM = Pattern.compile("\\.(md5|sha\\d+|asc)$");

    /** Returns where the answer to a read is kept, if it is one that cannot change. */
    Optional<DownloadCache.Slot> slot(
            RouteTarget route, HttpUrl url, Headers asked, Optional<RouteCredential> credential) {
        boolean release = switch (route.kind()) {
            case MAVEN -> ReleaseLayout.MAVEN.matches(url);
            case NPM -> ReleaseLayout.NPM.matches(url);
            case PIP -> ReleaseLayout.PYTHON.matches(url);
            case GENERIC -> ReleaseLayout.PYTHON_BY_DIGEST.matches(url);
            case GIT -> false;
        };
        boolean conditional =
                Stream.of("If-Match", "If-None-Match", "If-Modified-Since").anyMatch(name -> asked.get(name) != null);
        // Through a writable route a sandbox can replace a release.
        if (!release || conditional || route.isWritable()) {
            return Optional.empty();
        }
        String account =
                credential.map(used -> used.header() + ": " + used.value()).orElse("");
        return Optional.of(downloads.slot(List.of(owner, route.base().toString(), account, url.toString())));
    }

    /** Returns whether a 404 is worth a note, because {@link #hasRelease} can come true while the file stays missing. */
    static boolean mayBeHarmlesslyMissing(EgressRules egress, RouteTarget route, HttpUrl url) {
        return route.kind() == Route.Kind.MAVEN
                && (CHECKSUM.matcher(url.encodedPath()).find()
                        || mavenRoutes(egress).count() > 1);
    }

    /**
     * Returns whether one of the Maven routes has given this file, or the file that it is a checksum or signature of.
     * Only then may a 404 be repeated without asking: no build fails for it, or waits for the file to be published.
     */
    boolean hasRelease(EgressRules egress, RouteTarget route, HttpUrl url) {
        String path = url.encodedPath().substring(route.base().encodedPath().length());
        String release = CHECKSUM.matcher(path).replaceFirst("");
        return mavenRoutes(egress).anyMatch(each -> has(each, release));
    }

    private static Stream<RouteTarget> mavenRoutes(EgressRules egress) {
        return egress.routes().stream().filter(route -> route.kind() == Route.Kind.MAVEN);
    }

    private boolean has(RouteTarget route, String path) {
        try {
            HttpUrl url = route.base().newBuilder().addEncodedPathSegments(path).build();
            return slot(route, url, REQUEST_HEADERS, route.currentCredential())
                    .filter(DownloadCache.Slot::isFilled)
                    .isPresent();
        } catch (IllegalArgumentException credentialUnavailable) {
            return false;
        }
    }
}
