package dev.rivumi.gateway.egress;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.Route;
import dev.rivumi.gateway.cache.DownloadCache;
import dev.rivumi.gateway.cache.ReleaseLayout;
import dev.rivumi.gateway.dialect.BoundedJson;
import dev.rivumi.gateway.http.Refusal;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.Response;
import okio.Buffer;

/** The first byte chooses which of the egress proxy's parsers reads the rest. */
public final class EgressFuzzer {
    private static final String SECRET = "Xk7-pQz2-Vb9w";
    private static final HttpUrl BASE = HttpUrl.get("http://repo.test/base/");
    private static final Path FOLDER = Path.of("target", "fuzzed-cache");
    private static final DownloadCache CACHE = new DownloadCache(FOLDER, 1 << 20);
    private static final RouteUrls URLS = new RouteUrls();

    private EgressFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        if (input.length == 0) {
            return;
        }
        byte[] rest = Arrays.copyOfRange(input, 1, input.length);
        switch (input[0] & 7) {
            case 0 -> aHelloReadsTheSameInAnyRecords(rest);
            case 1 -> aHostMeansTheSameToTheClient(new String(rest, UTF_8));
            case 2 -> aPathStaysOnItsRoute(new String(rest, UTF_8));
            case 3 -> aJsonIndexKeepsItsValues(rest);
            case 4 -> aPageKeepsAllButItsLinks(rest);
            case 5 -> aCachedFileIsServedWholeOrMissed(rest);
            case 6 -> aProxyIsBelievedOnlyWithAStatusLine(rest);
            default -> aCredentialIsMaskedWhereverTheBodyIsCut(new String(rest, UTF_8));
        }
    }

    static void aHelloReadsTheSameInAnyRecords(byte[] input) {
        read(new Buffer().write(input));
        if (input.length <= 8_000) {
            byte[] hello =
                    new Buffer().writeInt(1 << 24 | input.length).write(input).readByteArray();
            assertThat(read(inRecordsOf(3, hello))).isEqualTo(read(inRecordsOf(hello.length, hello)));
        }
    }

    private static void aHostMeansTheSameToTheClient(String text) {
        Destination.parse(text, 443).ifPresent(destination -> {
            HttpUrl url = HttpUrl.get("http://" + destination);
            assertThat(IpAddresses.literal(url.host())).isEqualTo(destination.address());
            assertThat(url.port()).isEqualTo(destination.port());
            if (destination.address().isEmpty()) {
                assertThat(url.host()).isEqualTo(destination.host());
            }
            assertThat(HostRule.parse(text).matches(destination)).isTrue();
        });
    }

    private static void aPathStaysOnItsRoute(String path) {
        for (Route.Kind kind : Route.Kind.values()) {
            HttpUrl url;
            try {
                url = URLS.toUpstream(new RouteTarget(kind, "r", BASE, null, false), path, null);
            } catch (Refusal refused) {
                continue;
            }
            assertThat(url.toString()).startsWith(BASE.toString());
            if (Stream.of(ReleaseLayout.values()).anyMatch(layout -> layout.matches(url))) {
                assertThat(url.encodedPath()).doesNotContain(";", "%2e", "%2f");
            }
        }
    }

    private static void aJsonIndexKeepsItsValues(byte[] index) {
        Buffer copy = new Buffer();
        try {
            JsonLinks.copy(new Buffer().write(index), copy.outputStream(), "url", link -> link);
        } catch (IOException refused) {
            return;
        }
        var before = BoundedJson.parseOrMissing(new String(index, UTF_8));
        if (!before.isMissingNode()) {
            assertThat(BoundedJson.parseOrMissing(copy.readUtf8())).isEqualTo(before);
        }
    }

    private static void aPageKeepsAllButItsLinks(byte[] page) throws IOException {
        Buffer copy = new Buffer();
        HtmlLinks.copy(new Buffer().write(page), copy.outputStream(), link -> link);
        String marks = "[\\s\"']|%22|amp;";
        assertThat(copy.readString(ISO_8859_1).replaceAll(marks, ""))
                .isEqualToIgnoringCase(new String(page, ISO_8859_1).replaceAll(marks, ""));
    }

    /** The checksum is right, so that the parser behind it is reached. */
    private static void aCachedFileIsServedWholeOrMissed(byte[] content) throws IOException {
        CRC32C checksum = new CRC32C();
        checksum.update(content);
        Path file =
                Files.createDirectories(FOLDER).resolve(new Buffer().sha256().hex());
        Files.write(
                file, new Buffer().write(content).writeLong(checksum.getValue()).readByteArray());
        Optional<Response> found = CACHE.slot(List.of()).find();
        if (found.isPresent()) {
            int bodyStart = new String(content, ISO_8859_1).indexOf("\n\n") + 2;
            assertThat(found.get().body().bytes()).isEqualTo(Arrays.copyOfRange(content, bodyStart, content.length));
        }
    }

    private static void aProxyIsBelievedOnlyWithAStatusLine(byte[] bytes) {
        Response reply;
        try {
            reply = TunnelConnector.readReply(
                    new Buffer().write(bytes), new Request.Builder().url(BASE).build());
        } catch (IOException refused) {
            return;
        }
        assertThat(new String(bytes, UTF_8)).startsWith("HTTP/1.").contains(" %03d".formatted(reply.code()));
    }

    /** A dollar sign stands for the credential. */
    private static void aCredentialIsMaskedWhereverTheBodyIsCut(String text) throws Refusal {
        CredentialFilter filter = CredentialFilter.of(
                new RouteTarget(Route.Kind.GENERIC, "r", BASE, null, false),
                BASE,
                new RouteCredential("Token", SECRET, List.of(SECRET)));
        String body = text.replace("$", SECRET);
        byte[] bytes = body.getBytes(UTF_8);
        int cut = Math.floorMod(text.hashCode(), bytes.length + 1);
        filter.inBody(bytes, cut);
        int sent = cut - filter.undecided(bytes, cut);
        byte[] later = Arrays.copyOfRange(bytes, sent, bytes.length);
        filter.inBody(later, later.length);
        assertThat(new Buffer().write(bytes, 0, sent).write(later).readUtf8())
                .isEqualTo(body.replace(SECRET, "*".repeat(SECRET.length())));
    }

    static Buffer inRecordsOf(int size, byte[] handshake) {
        Buffer wire = new Buffer();
        for (int at = 0; at < handshake.length; at += size) {
            int count = Math.min(size, handshake.length - at);
            wire.writeByte(22).writeShort(0x0301).writeShort(count).write(handshake, at, count);
        }
        return wire;
    }

    static Optional<ClientHello> read(Buffer wire) {
        try {
            return Optional.of(ClientHello.read(wire));
        } catch (ProtocolException | EOFException refused) {
            return Optional.empty();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }
}
