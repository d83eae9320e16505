package dev.rivumi.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DownloadCacheTest extends EgressFixture {
    private static final String TOKEN = "Xk7-pQz2-Vb9w-Lm4T";
    private static final String JAR = jar(1);
    private static final int MAX_BYTES = 2 << 20;

    private Path folder;

    @BeforeEach
    void startWithACache(@TempDir Path temporary) throws IOException {
        folder = temporary.resolve("downloads");
        startAnotherGateway();
        openFor("ann", route());
    }

    @Test
    void aReleaseIsFetchedOnceEvenByAnotherGateway() throws IOException {
        byte[] file = new byte[700_000];
        new Random(1).nextBytes(file);
        server.answer = (request, wire) -> wire.send("HTTP/1.1 200 OK", file, "X-Checksum-Sha1: abc");
        get(JAR);
        startAnotherGateway();
        openFor("ann", route());

        Wire wire = send("GET", JAR, "", "Cache-Control: no-cache, no-store");
        Wire.Message head = wire.readHead();

        assertThat(Arrays.equals(wire.readBody(head), file)).isTrue();
        assertThat(head.headers()).containsEntry("X-Checksum-Sha1", "abc");
        assertThat(send("HEAD", JAR, "").readHead().headers()).containsEntry("Content-Length", "700000");
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void tarballsAndWheelsAreKeptAndTheirIndexesAreNot() throws IOException {
        server.answer = (request, wire) -> wire.stream("{}");
        openFor(
                "ann",
                Egress.none().withRoute(Route.npm("n", server.url())).withRoute(Route.pip("p", server.url() + "/p")));

        assertThat(fetchesOfTwoReads("/routes/n/a/-/a-1.0.0.tgz")).isEqualTo(1);
        assertThat(fetchesOfTwoReads("/routes/p/a/a-1.0-py3-none-any.whl")).isEqualTo(1);
        assertThat(fetchesOfTwoReads("/routes/n/a")).isEqualTo(2);
        assertThat(fetchesOfTwoReads("/routes/p/a/")).isEqualTo(2);
    }

    @Test
    void aMissingFileIsAskedForAgainUnlessItsReleaseHasBeenHad() throws IOException {
        server.answer = (request, wire) -> wire.reply(404, "not here");
        openFor("ann", Egress.none().withRoute(route()).withRoute(Route.maven("s", server.url() + "/second")));
        assertThat(fetchesOfTwoReads(JAR)).isEqualTo(2);
        assertThat(fetchesOfTwoReads(JAR + ".sha1")).isEqualTo(2);

        server.answer = (request, wire) -> wire.reply(200, "jar");
        get(JAR.replace("/r/", "/s/"));

        assertThat(fetchesOfTwoReads(JAR)).isZero();
        assertThat(fetchesOfTwoReads(JAR + ".sha1")).isZero();
        assertThat(get(JAR).status()).isEqualTo(404);
        openFor("ann", route());
        assertThat(get(JAR).body()).isEqualTo("jar");
    }

    @Test
    void nothingIsSharedWithAnotherOwnerUrlOrCredential() throws IOException {
        get(JAR);

        openFor("bob", route());
        assertThat(fetchesOfTwoReads(JAR)).isEqualTo(1);
        openFor("ann", route().withBearerToken(() -> "another"));
        assertThat(fetchesOfTwoReads(JAR)).isEqualTo(1);
        openFor("ann", Route.maven("r", server.url()));
        assertThat(fetchesOfTwoReads(JAR)).isEqualTo(1);
        openFor("ann", Route.maven("r", server.url() + "/other").withBearerToken(() -> TOKEN));
        assertThat(fetchesOfTwoReads(JAR)).isEqualTo(1);
        openFor("ann", route().allowingWrites());
        assertThat(fetchesOfTwoReads(JAR)).isEqualTo(2);
        open(Egress.none().withRoute(route()));
        assertThat(fetchesOfTwoReads(JAR)).isEqualTo(2);
    }

    @Test
    void onlyAWholePlainFileIsKept() throws IOException {
        List<StubServer.Answer> answers = List.of(
                (request, wire) -> wire.reply(404, "not yet"),
                (request, wire) -> wire.reply(500, "broken"),
                (request, wire) -> wire.reply(206, "part"),
                (request, wire) -> wire.reply(200, ""),
                (request, wire) -> wire.reply(200, "part", "Content-Range: bytes 0-3/9"),
                (request, wire) -> wire.reply(200, "packed", "Content-Encoding: gzip"),
                (request, wire) -> wire.reply(200, "Log in", "Content-Type: text/html"),
                (request, wire) -> wire.reply(200, "mine", "Cache-Control: no-store"),
                (request, wire) -> wire.sendHead("HTTP/1.1 200 OK", "Connection: close")
                        .write("all?")
                        .close());
        for (StubServer.Answer answer : answers) {
            server.answer = answer;
            assertThat(fetchesOfTwoReads(JAR))
                    .as("answer %d", answers.indexOf(answer))
                    .isEqualTo(2);
        }
        server.answer = (request, wire) -> wire.beginStream().chunk("part").close();
        assertThatIOException().isThrownBy(() -> get(JAR));
        server.answer = (request, wire) -> wire.sendHead("HTTP/1.1 200 OK", "Content-Length: 9")
                .write("part")
                .close();
        assertThat(get(JAR).status()).isEqualTo(502);
        server.answer = (request, wire) -> wire.sendHead("HTTP/1.1 200 OK", "Content-Length: 9");
        send("HEAD", JAR, "").readHead();

        assertThat(files()).isEmpty();
    }

    @Test
    void aSandboxHasNoSayInWhatIsKept() throws IOException {
        server.answer = (request, wire) -> wire.reply(200, request.headers().toString());

        get(JAR, "If-None-Match: chosen", "User-Agent: chosen");
        get(JAR, "Accept: chosen", "User-Agent: chosen", "Range: bytes=chosen", "Accept-Encoding: chosen");

        assertThat(get(JAR).body()).contains("identity").doesNotContain("chosen");
        assertThat(server.requests).hasSize(2);
    }

    @Test
    void anEchoedCredentialIsNeitherServedNorStored() throws IOException {
        server.answer = (request, wire) -> wire.reply(200, "for " + TOKEN, "ETag: " + TOKEN);
        get(JAR);

        assertThat(get(JAR).toString()).contains("for ***").doesNotContain(TOKEN);
        assertThat(Files.readString(files().get(0), ISO_8859_1)).doesNotContain(TOKEN);
        assertThat(Files.getPosixFilePermissions(folder)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void aKeptFileCountsAgainstTheCap() throws IOException {
        server.answer = (request, wire) -> wire.reply(200, "x".repeat(6_000));
        get(JAR);
        openFor("ann", Egress.none().withRoute(route()).withMaxBytes(10_000));

        assertThat(get(JAR).status()).isEqualTo(200);
        assertThat(get(JAR).body()).contains("Egress.withMaxBytes");
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void whatARedirectBroughtNeedsItsHostAllowed() throws IOException {
        StubServer store = closing(new StubServer());
        server.answer = (request, wire) ->
                wire.reply(302, "", "Location: http://repo.test:" + store.port() + "/blob?signature=private");
        openFor("ann", allowing(store).withRoute(route()));

        assertThat(fetchesOfTwoReads(JAR)).isEqualTo(1);
        assertThat(Files.readString(files().get(0), ISO_8859_1)).doesNotContain("private");
        openFor("ann", route());
        assertThat(get(JAR).body()).contains("redirects", "Egress.withHost");
    }

    @Test
    void aDamagedFileIsFetchedAgain() throws IOException {
        get(JAR);
        Path file = files().get(0);
        byte[] whole = Files.readAllBytes(file);
        byte[] flipped = whole.clone();
        flipped[whole.length - Long.BYTES - 1] ^= 1;

        for (byte[] damaged : List.of(flipped, new byte[0], new byte[whole.length], Arrays.copyOf(whole, 20))) {
            Files.write(file, damaged);
            assertThat(fetchesOfTwoReads(JAR)).isEqualTo(1);
            assertThat(get(JAR).body()).isEqualTo("ok");
        }
    }

    @Test
    void aFolderThatCannotBeWrittenFailsNoDownload() throws IOException {
        Files.writeString(folder, "in the way");
        assertThat(get(JAR).body()).isEqualTo("ok");

        Files.delete(folder);
        assertThat(fetchesOfTwoReads(JAR)).isEqualTo(1);
    }

    @Test
    void staysWithinItsSizeByDroppingWhatWasUsedLeastLately() throws IOException {
        Path crashed = Files.createDirectory(folder).resolve("0".repeat(64) + "-1.draft");
        Files.write(crashed, new byte[MAX_BYTES / 2]);
        Path foreign = Files.writeString(folder.resolve("notes.txt"), "mine");
        server.answer = (request, wire) -> wire.reply(200, "x".repeat(200_000));

        for (int version = 2; version < 30; version++) {
            get(JAR);
            get(jar(version));
            assertThat(files().stream()
                            .mapToLong(file -> file.toFile().length())
                            .sum())
                    .isLessThanOrEqualTo(MAX_BYTES);
        }

        assertThat(server.requests).hasSize(29);
        assertThat(fetchesOfTwoReads(jar(2))).isEqualTo(1);
        assertThat(files()).contains(foreign).doesNotContain(crashed);
        server.answer = (request, wire) -> wire.stream("x".repeat(MAX_BYTES));
        assertThat(fetchesOfTwoReads(jar(99))).isEqualTo(2);
        assertThat(get(jar(99)).body().length()).isEqualTo(MAX_BYTES);
    }

    private static String jar(int version) {
        return "/routes/r/org/lib/" + version + "/lib-" + version + ".jar";
    }

    private Route route() {
        return Route.maven("r", server.url()).withBearerToken(() -> TOKEN);
    }

    private void startAnotherGateway() throws IOException {
        start(builder().httpClient(hostClient.build()).downloadCache(folder, MAX_BYTES));
    }

    private void openFor(String owner, Route route) throws IOException {
        openFor(owner, Egress.none().withRoute(route));
    }

    private void openFor(String owner, Egress egress) throws IOException {
        open(egress);
        entrance.cacheDownloadsFor(owner);
    }

    private int fetchesOfTwoReads(String target) throws IOException {
        int before = server.requests.size();
        get(target);
        get(target);
        return server.requests.size() - before;
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }
}
