package dev.rivumi.client;

import java.io.IOException;
import okhttp3.EventListener;
import okhttp3.Headers;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** The server's key. A request carries a stand-in past the caller's interceptors, since those may log it. */
final class BearerKey {
    private static final String HEADER = "Authorization";
    private static final String STAND_IN = "Bearer [secret]";

    /** What each request is built with. */
    static final Headers HEADERS = Headers.of(HEADER, STAND_IN);

    private final String value;

    BearerKey(String key) {
        String bare = key.strip();
        if (bare.isEmpty() || bare.chars().anyMatch(c -> c < ' ' || c == 0x7F)) {
            throw new IllegalArgumentException("A key must be one line of text that is not blank.");
        }
        value = "Bearer " + bare;
    }

    /** Makes the client put the key in last. An event listener would be shown the request as it is sent. */
    OkHttpClient.Builder sentBy(OkHttpClient.Builder client) {
        return client.eventListener(EventListener.NONE).addNetworkInterceptor(this::send);
    }

    private Response send(Interceptor.Chain chain) throws IOException {
        Request shown = chain.request();
        Headers.Builder headers = new Headers.Builder();
        for (int i = 0; i < shown.headers().size(); i++) {
            headers.addUnsafeNonAscii(
                    shown.headers().name(i), shown.headers().value(i).replace(STAND_IN, value));
        }
        Response response =
                chain.proceed(shown.newBuilder().headers(headers.build()).build());
        return response.newBuilder().request(shown).build();
    }
}
