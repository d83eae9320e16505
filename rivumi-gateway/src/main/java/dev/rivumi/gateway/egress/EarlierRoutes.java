package dev.rivumi.gateway.egress;

import dev.rivumi.gateway.http.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Response;

/**
 * The routes of one kind that the operator listed before a given one. pip, and Maven and Gradle for a range of versions,
 * ask every repository and take the highest version, so anyone who can publish to a later one could replace a private
 * package. A package's list of versions is therefore served only by the first route that has it.
 */
record EarlierRoutes(RouteTarget later, EgressRules egress) {
    private static final int MAX_PEEKED_BYTES = 64 << 10;
    private static final Pattern PROJECT_PAGE = Pattern.compile("[A-Za-z0-9][\\w.-]*/(index\\.html)?");
    private static final Pattern MAVEN_METADATA = Pattern.compile(".*/maven-metadata\\.xml");
    private static final Pattern NAMES_VERSIONS =
            Pattern.compile("href\\s*=|\"url\"|<versioning", Pattern.CASE_INSENSITIVE);

    /** Sends a route's server a GET with the route's credential. */
    @FunctionalInterface
    interface Asker {
        Response ask(RouteTarget route, Headers headers) throws IOException;
    }

    /**
     * Returns whether the path lists the versions of a package that an earlier route has.
     *
     * @throws Refusal if an earlier route does not say, as a later one must not win while it is down
     */
    boolean have(String relativePath, Asker asker) throws IOException {
        if (!listsVersions(relativePath)) {
            return false;
        }
        List<RouteTarget> earlier = egress.routes().stream()
                .filter(route -> route.kind() == later.kind())
                .takeWhile(route -> !route.name().equals(later.name()))
                .toList();
        for (RouteTarget route : earlier) {
            try (Response response = asker.ask(route, Headers.of("Accept", "text/html, */*"))) {
                if (has(route, response)) {
                    return true;
                }
            } catch (Refusal refusal) {
                throw refusal;
            } catch (IOException e) {
                throw undecided(route, "cannot be reached");
            }
        }
        return false;
    }

    private boolean listsVersions(String relativePath) {
        return switch (later.kind()) {
            case PIP -> PROJECT_PAGE.matcher(relativePath).matches();
            case MAVEN -> MAVEN_METADATA.matcher(relativePath).matches();
            case NPM, GIT, GENERIC -> false;
        };
    }

    private boolean has(RouteTarget route, Response response) throws IOException {
        int status = response.code();
        if (response.isSuccessful()) {
            return NAMES_VERSIONS
                    .matcher(response.peekBody(MAX_PEEKED_BYTES).string())
                    .find();
        }
        if (response.isRedirect()) {
            HttpUrl target = response.request().url().resolve(response.header("Location", ""));
            return target == null || !handsOn(route, target);
        }
        // An index in a public bucket answers 403 for what it lacks.
        if (status == 404 || status == 410 || (status == 403 && !route.hasCredential())) {
            return false;
        }
        throw undecided(route, "answered " + status);
    }

    /** Private indexes redirect to a public one for the packages that they lack. */
    private boolean handsOn(RouteTarget route, HttpUrl target) {
        boolean followed = RouteUrls.sameOrigin(route.base(), target)
                || Destination.parse(target.host(), target.port())
                        .filter(egress::allows)
                        .isPresent();
        return !followed || target.toString().startsWith(later.base().toString());
    }

    private Refusal undecided(RouteTarget route, String problem) {
        return new Refusal(
                502,
                "earlier_route_failed",
                "The route " + later.name() + " serves only packages that " + route.name() + " lacks, and that route "
                        + problem + ". The operator should check its server and credential.");
    }
}
