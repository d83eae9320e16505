package dev.rivumi.gateway.secrets;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.BufferedSource;
import okio.GzipSource;
import okio.Okio;

/**
 * The secrets of one request, which carries a placeholder for each past the host's interceptors, since those may log it.
 * Set it as the request's tag; {@link #putSecretsIn} must be the last network interceptor.
 */
public final class SecretPlaceholders {
    private static final int MAX_ERROR_BYTES = 64 << 10;
    private static final Pattern SECRET_PARAMETER =
            Pattern.compile("key|token|secret|sig|code|pass|auth|credential", Pattern.CASE_INSENSITIVE);

    private final Map<String, String> secrets = new LinkedHashMap<>();
    private final List<String> masked = new ArrayList<>();

    /** Returns the text to put in a header in place of the secret. */
    public String of(String secret) {
        String placeholder = "[secret-" + (secrets.size() + 1) + "]";
        secrets.put(placeholder, secret);
        hide(secret);
        return placeholder;
    }

    /** Has a secret masked in an error, also one that is sent only in another form. */
    public void hide(String secret) {
        if (!KeyShapes.isDummy(secret)) {
            masked.add(secret);
        }
    }

    /** Returns the URL with a placeholder for each value of its query that is named like a secret. */
    public HttpUrl in(HttpUrl url) {
        HttpUrl hidden = url;
        for (String name : url.queryParameterNames()) {
            String value = url.queryParameter(name);
            if (value != null
                    && !value.isEmpty()
                    && SECRET_PARAMETER.matcher(name).find()) {
                hidden = hidden.newBuilder().setQueryParameter(name, of(value)).build();
            }
        }
        return hidden;
    }

    /** Sends the request with its secrets, and returns a response that leads to neither. */
    public static Response putSecretsIn(Interceptor.Chain chain) throws IOException {
        Request shown = chain.request();
        SecretPlaceholders placeholders = chain.call().request().tag(SecretPlaceholders.class);
        if (placeholders == null) {
            return chain.proceed(shown);
        }
        Response response = chain.proceed(placeholders.revealed(shown));
        Response.Builder hidden = response.newBuilder().request(shown);
        return response.code() < 400 ? hidden.build() : placeholders.withoutEcho(response, hidden);
    }

    private Request revealed(Request shown) {
        Headers.Builder headers = new Headers.Builder();
        for (int i = 0; i < shown.headers().size(); i++) {
            String value = shown.headers().value(i);
            for (var secret : secrets.entrySet()) {
                value = value.replace(secret.getKey(), secret.getValue());
            }
            headers.addUnsafeNonAscii(shown.headers().name(i), value);
        }
        HttpUrl url = shown.url();
        for (String name : shown.url().queryParameterNames()) {
            String secret = secrets.get(shown.url().queryParameter(name));
            if (secret != null) {
                url = url.newBuilder().setQueryParameter(name, secret).build();
            }
        }
        return shown.newBuilder().url(url).headers(headers.build()).build();
    }

    /** A server that refuses a secret often quotes it, and an interceptor may log bodies. */
    private Response withoutEcho(Response response, Response.Builder hidden) throws IOException {
        try (ResponseBody body = response.body()) {
            boolean gzip = "gzip".equalsIgnoreCase(response.header("Content-Encoding"))
                    && !body.source().exhausted();
            BufferedSource source = gzip ? Okio.buffer(new GzipSource(body.source())) : body.source();
            String text = source.request(MAX_ERROR_BYTES) ? source.readUtf8(MAX_ERROR_BYTES) : source.readUtf8();
            Headers.Builder headers = new Headers.Builder();
            for (int i = 0; i < response.headers().size(); i++) {
                headers.addUnsafeNonAscii(
                        response.headers().name(i), mask(response.headers().value(i)));
            }
            return hidden.headers(headers.build())
                    .removeHeader("Content-Encoding")
                    .removeHeader("Content-Length")
                    .body(ResponseBody.create(mask(text), body.contentType()))
                    .build();
        }
    }

    private String mask(String text) {
        return masked.stream().reduce(text, (rest, secret) -> rest.replace(secret, KeyShapes.HIDDEN));
    }
}
