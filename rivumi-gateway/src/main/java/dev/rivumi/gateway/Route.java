package dev.rivumi.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.gateway.egress.RouteCredential;
import dev.rivumi.gateway.egress.RouteTarget;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * A package repository or other service that a sandbox may use without holding its credential. The sandbox speaks plain
 * HTTP to {@link #path()} on the gateway, which adds the credential and calls one fixed base URL: HTTPS, or HTTP on
 * loopback. Read-only without {@link #allowingWrites()}.
 *
 * <p>Immutable. A credential's supplier is asked for every request, from any thread, so it can rotate.
 */
public final class Route {
    /** What is served, which decides the tools that are set up for it and the URLs that are rewritten. */
    public enum Kind {
        /** A Maven repository, for Maven and Gradle. */
        MAVEN,
        /** An npm registry. */
        NPM,
        /** A Python package index. */
        PIP,
        /** Git repositories over HTTP. */
        GIT,
        /** Any other HTTP service. */
        GENERIC
    }

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,63}");

    final RouteTarget target;

    private Route(RouteTarget target) {
        this.target = target;
    }

    /** A Maven repository, given the URL that a {@code pom.xml} would name. */
    public static Route maven(String name, String baseUrl) {
        return of(Kind.MAVEN, name, baseUrl);
    }

    /** An npm registry, given the URL that {@code .npmrc} would name. */
    public static Route npm(String name, String baseUrl) {
        return of(Kind.NPM, name, baseUrl);
    }

    /** A Python package index, given the URL that {@code --index-url} would name, which mostly ends in /simple. */
    public static Route pip(String name, String baseUrl) {
        return of(Kind.PIP, name, baseUrl);
    }

    /** One git repository, or all those below a URL. */
    public static Route git(String name, String baseUrl) {
        return of(Kind.GIT, name, baseUrl);
    }

    /** Any other HTTP service. */
    public static Route generic(String name, String baseUrl) {
        return of(Kind.GENERIC, name, baseUrl);
    }

    /** Authenticates with HTTP Basic. */
    public Route withPassword(String user, Supplier<String> password) {
        return with(() -> {
            String secret = SecretSuppliers.fetchAnyText(password, "The password of route " + name());
            String encoded = Base64.getEncoder().encodeToString((user + ":" + secret).getBytes(UTF_8));
            return new RouteCredential("Authorization", "Basic " + encoded, List.of(encoded, secret));
        });
    }

    /** Authenticates with a bearer token. */
    public Route withBearerToken(Supplier<String> token) {
        return with(() -> {
            String secret = SecretSuppliers.fetch(token, "The token of route " + name());
            return new RouteCredential("Authorization", "Bearer " + secret, List.of(secret));
        });
    }

    /** Authenticates with a header of the service's own, such as {@code Private-Token}. */
    public Route withHeader(String header, Supplier<String> value) {
        if (!NAME.matcher(header).matches()) {
            throw new IllegalArgumentException("A header's name is letters, digits and dashes, like Private-Token.");
        }
        return with(() -> {
            String secret = SecretSuppliers.fetch(value, "The " + header + " header of route " + name());
            // In "token abc" the scheme is no secret, and a server may echo the rest alone.
            return new RouteCredential(header, secret, List.of(secret.replaceFirst("^[A-Za-z-]+ +", "")));
        });
    }

    /** Allows every method. The sandbox can then publish, push and delete as far as the credential can. */
    public Route allowingWrites() {
        return new Route(new RouteTarget(kind(), name(), target.base(), target.credential(), true));
    }

    /** What the route serves. */
    public Kind kind() {
        return target.kind();
    }

    /** The name, which is part of {@link #path()}. */
    public String name() {
        return target.name();
    }

    /** Where requests go. It ends in a slash. */
    public URI baseUrl() {
        return target.base().uri();
    }

    /** The path on the gateway that stands for {@link #baseUrl()}: {@code /routes/NAME/}. */
    public String path() {
        return target.path();
    }

    @Override
    public String toString() {
        return target.toString();
    }

    private Route with(Supplier<RouteCredential> newCredential) {
        return new Route(new RouteTarget(kind(), name(), target.base(), newCredential, target.isWritable()));
    }

    private static Route of(Kind kind, String name, String baseUrl) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "A route's name is up to 64 letters, digits, dots, dashes and underscores, like company-maven.");
        }
        return new Route(new RouteTarget(kind, name, BaseUrls.ofRoute(name, baseUrl), null, false));
    }
}
