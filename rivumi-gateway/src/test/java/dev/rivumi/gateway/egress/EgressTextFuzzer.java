package dev.rivumi.gateway.egress;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import okhttp3.HttpUrl;
import okio.Buffer;

/** What is accepted as a host or a route's path means the same to the HTTP client, and no page breaks the rewriter. */
public final class EgressTextFuzzer {
    private static final HttpUrl BASE = HttpUrl.get("http://repo.test/base/");

    private EgressTextFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        String text = new String(input, UTF_8);
        Destination.parse(text, 443).ifPresent(destination -> {
            HttpUrl url = HttpUrl.get("http://" + destination);
            boolean same = destination.address().isPresent()
                    ? destination.address().equals(Addresses.literal(url.host()))
                    : destination.host().equals(url.host());
            require(same && url.port() == destination.port());
        });
        if (RoutePath.staysBelow(text)) {
            require(BASE.newBuilder()
                    .encodedPath("/base/" + text)
                    .build()
                    .encodedPath()
                    .startsWith("/base/"));
        }
        HtmlLinks.copy(new Buffer().write(input), OutputStream.nullOutputStream(), link -> link);
    }

    private static void require(boolean condition) {
        if (!condition) {
            throw new AssertionError("Two readings differ.");
        }
    }
}
