package dev.rivumi.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.gateway.secrets.StandIns;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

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

    /** A header to add, and the texts in it that a sandbox must never see. The value ends with the first of them. */
    record Credential(String header, String value, List<String> secrets) {
        /** Returns the headers and this one, in which the first secret has a stand-in. */
        Headers addedTo(Headers headers, StandIns standIns) {
            String secret = secrets.get(0);
            String scheme = value.substring(0, value.length() - secret.length());
            return headers.newBuilder()
                    .set(header, scheme + standIns.of(secret))
                    .build();
        }

        @Override
        public String toString() {
            return "Credential[" + header + "]";
        }
    }

    static final String PREFIX = "/routes/";
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,63}");

    private final Kind kind;
    private final String name;
    private final HttpUrl baseUrl;
    private final @Nullable Supplier<Credential> credential;
    private final boolean writable;

    private Route(
            Kind kind, String name, HttpUrl baseUrl, @Nullable Supplier<Credential> credential, boolean writable) {
        this.kind = kind;
        this.name = name;
        this.baseUrl = baseUrl;
        this.credential = credential;
        this.writable = writable;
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
            String secret = Secrets.fetchAnyText(password, "The password of route " + name);
            String encoded = Base64.getEncoder().encodeToString((user + ":" + secret).getBytes(UTF_8));
            return new Credential("Authorization", "Basic " + encoded, List.of(encoded, secret));
        });
    }

    /** Authenticates with a bearer token. */
    public Route withBearerToken(Supplier<String> token) {
        return with(() -> {
            String secret = Secrets.fetch(token, "The token of route " + name);
            return new Credential("Authorization", "Bearer " + secret, List.of(secret));
        });
    }

    /** Authenticates with a header of the service's own, such as {@code Private-Token}. */
    public Route withHeader(String header, Supplier<String> value) {
        if (!NAME.matcher(header).matches()) {
            throw new IllegalArgumentException("A header's name is letters, digits and dashes, like Private-Token.");
        }
        return with(() -> {
            String secret = Secrets.fetch(value, "The " + header + " header of route " + name);
            // In "token abc" the scheme is no secret, and a server may echo the rest alone.
            return new Credential(header, secret, List.of(secret.replaceFirst("^[A-Za-z-]+ +", "")));
        });
    }

    /** Allows every method. The sandbox can then publish, push and delete as far as the credential can. */
    public Route allowingWrites() {
        return new Route(kind, name, baseUrl, credential, true);
    }

    /** What the route serves. */
    public Kind kind() {
        return kind;
    }

    /** The name, which is part of {@link #path()}. */
    public String name() {
        return name;
    }

    /** Where requests go. It ends in a slash. */
    public URI baseUrl() {
        return baseUrl.uri();
    }

    /** The path on the gateway that stands for {@link #baseUrl()}: {@code /routes/NAME/}. */
    public String path() {
        return PREFIX + name + "/";
    }

    /** Whether requests that change the service are allowed. */
    public boolean isWritable() {
        return writable;
    }

    HttpUrl base() {
        return baseUrl;
    }

    boolean hasCredential() {
        return credential != null;
    }

    Optional<Credential> currentCredential() {
        return Optional.ofNullable(credential).map(Supplier::get);
    }

    @Override
    public String toString() {
        // Some repositories take a token as a part of the path.
        return "Route[" + name + ", " + kind + ", " + baseUrl.resolve("/") + (writable ? ", writable]" : "]");
    }

    private Route with(Supplier<Credential> newCredential) {
        return new Route(kind, name, baseUrl, newCredential, writable);
    }

    private static Route of(Kind kind, String name, String baseUrl) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "A route's name is up to 64 letters, digits, dots, dashes and underscores, like company-maven.");
        }
        return new Route(kind, name, BaseUrls.ofRoute(name, baseUrl), null, false);
    }
}
