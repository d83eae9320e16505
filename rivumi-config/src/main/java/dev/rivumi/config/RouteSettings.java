package dev.rivumi.config;

import dev.rivumi.gateway.Route;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A package repository or other service that a sandbox may use without holding its credential.
 *
 * @param name The name, which is part of its URL in the sandbox.
 * @param kind What it serves.
 * @param url Its base URL: HTTPS, or HTTP on loopback.
 * @param user The user, for HTTP Basic.
 * @param password That user's password, written as a placeholder.
 * @param passwordEnv The name of the variable that holds the password.
 * @param passwordFile The file that holds the password. It is read for each request.
 * @param token A bearer token, written as a placeholder.
 * @param tokenEnv The name of the variable that holds the token.
 * @param tokenFile The file that holds the token. It is read for each request.
 * @param header A header of the service's own, such as Private-Token, in which to send the token instead.
 * @param writable Whether sandboxes may publish, push and delete as far as the credential can.
 */
public record RouteSettings(
        @Nullable String name,
        Route.@Nullable Kind kind,
        @Nullable String url,
        @Nullable String user,
        @Nullable Secret password,
        @Nullable String passwordEnv,
        @Nullable Path passwordFile,
        @Nullable Secret token,
        @Nullable String tokenEnv,
        @Nullable Path tokenFile,
        @Nullable String header,
        @Nullable Boolean writable) {

    Route toRoute(SettingPath at) {
        String named = at.require("name", name, "Give the route a name, like company-maven.");
        String base = at.require("url", url, "Give the repository's base URL.");
        Route route = switch (at.require("kind", kind, "Give maven, npm, pip, git or generic.")) {
            case MAVEN -> Route.maven(named, base);
            case NPM -> Route.npm(named, base);
            case PIP -> Route.pip(named, base);
            case GIT -> Route.git(named, base);
            case GENERIC -> Route.generic(named, base);
        };
        return withCredential(Boolean.TRUE.equals(writable) ? route.allowingWrites() : route, at);
    }

    private Route withCredential(Route route, SettingPath at) {
        Supplier<String> basic = SecretSources.find(at, "password", password, passwordEnv, passwordFile)
                .orElse(null);
        Supplier<String> bearer =
                SecretSources.find(at, "token", token, tokenEnv, tokenFile).orElse(null);
        at.atMostOne("a password and a token", basic, bearer);
        at.atMostOne("user and header", user, header);
        if (user != null || basic != null) {
            return route.withPassword(
                    at.require("user", user, "Give the user whose password it is."),
                    at.require("password", basic, "Give password-env or password-file, or remove the user."));
        }
        if (header != null) {
            Supplier<String> value = at.require("token", bearer, "Give token-env or token-file, or remove the header.");
            return at.at("header").get(() -> route.withHeader(header, value));
        }
        return bearer == null ? route : route.withBearerToken(bearer);
    }

    /** Leaves out the URL, into which someone may have written a password. */
    @Override
    public String toString() {
        return "RouteSettings[" + name + "]";
    }
}
