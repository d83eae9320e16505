package dev.rivumi.gateway;

import dev.rivumi.gateway.cache.DownloadCache;
import dev.rivumi.gateway.cache.Releases;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import okhttp3.Headers;
import okhttp3.HttpUrl;

/** One owner's part of the download cache: which reads on a route it serves, and what sets them apart. */
record RouteCache(DownloadCache downloads, String owner) {
    /** All that such a read sends beside the credential, so that no sandbox has a say in what others will get. */
    static final Headers REQUEST_HEADERS = Headers.of("Accept", "*/*", "Accept-Encoding", "identity");

    /** Returns where the answer to a read is kept, if it is one that cannot change. */
    Optional<DownloadCache.Slot> slot(Route route, HttpUrl url, Headers asked, Optional<Route.Credential> credential) {
        boolean release = switch (route.kind()) {
            case MAVEN -> Releases.MAVEN.include(url);
            case NPM -> Releases.NPM.include(url);
            case PIP -> Releases.PYTHON.include(url);
            case GENERIC -> Releases.PYTHON_BY_DIGEST.include(url);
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
}
