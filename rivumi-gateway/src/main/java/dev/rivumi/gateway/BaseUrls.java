package dev.rivumi.gateway;

import dev.rivumi.gateway.egress.IpAddresses;
import java.util.List;
import java.util.function.Predicate;
import okhttp3.HttpUrl;

/** Reads the URLs that credentials are sent to. An error never quotes the URL, which may hold one. */
final class BaseUrls {
    private static final List<String> ENDPOINTS = List.of("/chat/completions", "/responses", "/messages");

    private BaseUrls() {}

    /** Returns a URL without a final slash, to which {@code chat/completions} or the like can be added. */
    static HttpUrl ofModel(Model.Api api, String text, Predicate<String> mayBePlain) {
        String what = "The model's base URL (" + api + "_BASE_URL)";
        HttpUrl url = parse(text, what);
        if (!mayBePlain.test(url.host())) {
            requireSecrecy(
                    url,
                    what,
                    " If you trust that network, use Model.withPlainHttpBaseUrl, or set " + api
                            + "_PLAIN_HTTP_HOST to that host.");
        }
        String path = url.encodedPath().replaceFirst("/+$", "");
        for (String endpoint : ENDPOINTS) {
            if (path.endsWith(endpoint)) {
                return withPath(url, path.substring(0, path.length() - endpoint.length()));
            }
        }
        // OpenAI's SDKs expect the version in the base URL, and Anthropic's add it themselves.
        boolean addVersion = api == Model.Api.OPENAI ? path.isEmpty() : !path.endsWith("/v1");
        return withPath(url, addVersion ? path + "/v1" : path);
    }

    /** Returns a URL that ends in a slash. */
    static HttpUrl ofRoute(String name, String text) {
        String what = "The base URL of route " + name;
        HttpUrl url = parse(text, what);
        requireSecrecy(url, what, "");
        if (url.query() != null) {
            throw new IllegalArgumentException(what + " must have no query. Give a credential with withHeader.");
        }
        return withPath(url, url.encodedPath().replaceFirst("/+$", "") + "/");
    }

    private static HttpUrl withPath(HttpUrl url, String path) {
        return url.newBuilder()
                .encodedPath(path.isEmpty() ? "/" : path)
                .fragment(null)
                .build();
    }

    private static HttpUrl parse(String text, String what) {
        // Some readers of .env files keep the quotes.
        HttpUrl url = HttpUrl.parse(text.strip().replaceFirst("^([\"'])(.*)\\1$", "$2"));
        if (url == null) {
            throw new IllegalArgumentException(what + " is not a URL. Write it like https://example.com/v1.");
        }
        if (!url.username().isEmpty() || !url.password().isEmpty()) {
            throw new IllegalArgumentException(what + " must hold no user or password. Give the credential apart.");
        }
        return url;
    }

    private static void requireSecrecy(HttpUrl url, String what, String otherRemedy) {
        if (!url.isHttps() && !IpAddresses.isLoopback(url.host())) {
            throw new IllegalArgumentException(what + " is plain HTTP to " + url.host() + ", which would send the "
                    + "credential in the clear. Use https, or http on localhost or 127.0.0.1." + otherRemedy);
        }
    }
}
