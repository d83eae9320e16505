package dev.rivumi.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.rivumi.gateway.http.ClientExchange;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import okhttp3.Credentials;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RouteTest extends EgressFixture {
    private static final String PASSWORD = "Xk7-pQz2-Vb9w-Lm4T";
    private static final String BASIC = Credentials.basic("ci", PASSWORD);

    @Test
    void addsTheCredentialOnTheHostAndSpeaksTlsToTheBaseUrl() throws IOException {
        StubServer secure = secureServer();
        secure.answer = (request, wire) -> wire.reply(200, "jar", "ETag: \"1\"", "Set-Cookie: session=1");
        open(Route.maven("r", "https://repo.test:" + secure.port() + "/repo/"));

        Wire.Message reply = get(
                "/routes/r/a/b%20c.jar?x=1",
                "Authorization: mine", "Range: bytes=0-1", "X-HTTP-Method-Override: DELETE");

        assertThat(reply.body()).isEqualTo("jar");
        assertThat(reply.headers()).containsEntry("ETag", "\"1\"").doesNotContainKey("Set-Cookie");
        assertThat(secure.last().target()).isEqualTo("/repo/a/b%20c.jar?x=1");
        assertThat(secure.last().headers())
                .containsEntry("Authorization", BASIC)
                .doesNotContainKeys("Range", "X-HTTP-Method-Override");
        assertThat(get("/routes/other/a").body()).contains("Egress.withRoute");
    }

    @Test
    void relaysABinaryFileAndTheHeadOfOneExactly() throws IOException {
        byte[] file = new byte[5 << 20];
        new Random(1).nextBytes(file);
        server.answer = (request, wire) -> {
            if (request.firstLine().startsWith("HEAD")) {
                wire.sendHead("HTTP/1.1 200 OK", "Content-Length: 1234");
            } else if (request.headers().containsKey("If-None-Match")) {
                wire.sendHead("HTTP/1.1 304 Not Modified");
            } else {
                wire.send("HTTP/1.1 200 OK", file, "Content-Encoding: gzip");
            }
        };
        open(Route.maven("r", server.url()));

        Wire wire = send("GET", "/routes/r/a.tar.gz", "");
        assertThat(Arrays.equals(wire.readBody(wire.readHead()), file)).isTrue();
        assertThat(send("HEAD", "/routes/r/a", "").readHead().headers()).containsEntry("Content-Length", "1234");
        assertThat(get("/routes/r/a", "If-None-Match: x").status()).isEqualTo(304);
    }

    @Test
    void isReadOnlyUnlessMadeWritable() throws IOException {
        open(Route.maven("r", server.url()));
        for (String method : List.of("PUT", "POST", "DELETE", "PATCH", "MKCOL", "OPTIONS")) {
            assertThat(send(method, "/routes/r/git-upload-pack", "x").read().body())
                    .contains("Route.allowingWrites()");
        }
        open(Route.maven("r", server.url()).allowingWrites());
        assertThat(send("TRACE", "/routes/r/a", "").read().status()).isEqualTo(403);
        assertThat(server.requests).isEmpty();

        assertThat(send("PUT", "/routes/r/a", "x").read().status()).isEqualTo(200);
        assertThat(server.last().body()).isEqualTo("x");
    }

    @Test
    void aReadOnlyGitRouteFetchesAndDoesNotPush() throws IOException {
        open(Route.git("r", server.url()));

        assertThat(get("/routes/r/a.git/info/refs?service=git-receive-pack").status())
                .isEqualTo(403);
        for (String path :
                List.of("git-receive-pack", "git-receive-pack;/git-upload-pack", "git-upload-pack?_method=PUT")) {
            assertThat(send("POST", "/routes/r/a.git/" + path, "x").read().status())
                    .isEqualTo(403);
        }
        assertThat(send("POST", "/routes/r/a.git/git-upload-pack", "want")
                        .read()
                        .status())
                .isEqualTo(200);
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void noPathLeadsOutOfTheBaseUrl() throws IOException {
        open(Route.generic("r", server.url() + "/repo"));
        String paths = """
                ../x a/../../x %2e%2e/x .%2E/x ..%2fx a%2f..%2f..%2fx %252e%252e/x %25252e%25252e%25252fx ..;a/x
                ..%5cx ..\\x %c0%ae%c0%ae/x %ef%bc%8e%ef%bc%8e/x ..%20/x %u002e%u002e/x a%00/x a%0d%0aX:1 /x ..""";
        for (String path : paths.split("\\s+", -1)) {
            assertThat(get("/routes/r/" + path).status()).as(path).isIn(400, 403);
        }
        assertThat(server.requests).isEmpty();

        for (String path : List.of("", "@scope%2fname", "a..b/.hidden", "c++/1.0%2B2", "100%25", "%E6%97%A5")) {
            get("/routes/r/" + path);
            assertThat(server.last().target()).isEqualTo("/repo/" + path);
        }
    }

    @Test
    void theCredentialNeverComesBack() throws IOException {
        open(Route.generic("r", server.url()));
        String echo = BASIC + " " + PASSWORD;
        List<StubServer.Answer> answers = List.of(
                (request, wire) -> wire.reply(200, echo, "ETag: " + PASSWORD, "X-Echo: " + BASIC),
                (request, wire) -> wire.reply(200, "x".repeat(ClientExchange.WRITE_BYTES - 15) + echo),
                (request, wire) -> wire.reply(302, "", "Location: /login?password=" + PASSWORD),
                (request, wire) -> wire.reply(401, echo),
                (request, wire) -> wire.reply(500, "starts with " + PASSWORD.substring(0, 9)),
                (request, wire) -> wire.write(echo + "\r\n\r\n"),
                (request, wire) -> {
                    wire.beginStream();
                    for (int i = 0; i < echo.length(); i++) {
                        wire.chunk(echo.substring(i, i + 1));
                    }
                    wire.chunk("");
                });
        for (StubServer.Answer answer : answers) {
            server.answer = answer;
            assertThat(get("/routes/r/echo") + events.toString())
                    .doesNotContain(PASSWORD.substring(0, 6), PASSWORD.substring(12), BASIC.substring(8, 14));
        }
        assertThat(eventCodes()).containsExactly("credential_refused");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pw", "s3cr3", "hunter2", "eleven-char"})
    void aReplyThatHoldsAShortCredentialIsRefused(String secret) throws IOException {
        Route route = Route.generic("r", server.url());
        for (Route guarded : List.of(
                route.withPassword("ci", () -> secret),
                route.withBearerToken(() -> secret),
                route.withHeader("Authorization", () -> "token " + secret))) {
            open(Egress.none().withRoute(guarded));
            server.answer = (request, wire) -> wire.reply(200, "You sent " + secret + ".");
            assertThat(get("/routes/r/a").body())
                    .contains("12 characters or more")
                    .doesNotContain(secret);

            server.answer = (request, wire) -> wire.beginStream()
                    .chunk("a line\n" + secret.charAt(0))
                    .chunk(secret.substring(1))
                    .chunk("");
            Wire cut = send("GET", "/routes/r/a", "", "Connection: close");
            assertThat(new String(cut.in.readAllBytes(), UTF_8)).doesNotContain(secret);

            server.answer = (request, wire) -> wire.reply(200, "honest", "ETag: " + secret);
            Wire.Message honest = get("/routes/r/a");
            assertThat(honest.body()).isEqualTo("honest");
            assertThat(honest.headers().get("ETag")).matches("\\*+");
        }
        assertThat(eventCodes()).containsOnly("credential_in_reply");
    }

    @ParameterizedTest
    @CsvSource({"test, LICENSE", "maven, a.pom", "administrator, a.txt", "1234, a.js"})
    void aCredentialThatIsAWordLeavesHonestFilesWholeAndIsHiddenAsItWasSent(String word, String file)
            throws IOException {
        Route route = Route.generic("r", server.url());
        for (Route guarded : List.of(route.withPassword("ci", () -> word), route.withBearerToken(() -> word))) {
            open(Egress.none().withRoute(guarded));
            server.answer = (request, wire) -> wire.reply(200, "<scope>" + word + "</scope>");
            assertThat(get("/routes/r/" + file).body()).isEqualTo("<scope>" + word + "</scope>");

            server.answer = (request, wire) -> wire.reply(200, request.headers().toString());
            assertThat(get("/routes/r/" + file).body())
                    .doesNotContain(server.last().headers().get("Authorization"));

            server.answer = (request, wire) -> wire.reply(500, "Not " + word);
            assertThat(get("/routes/r/" + file).body()).doesNotContain(word);
        }
    }

    @Test
    void anArchiveThatHoldsATinyCredentialByChanceArrivesWhole() throws IOException {
        byte[] file = new byte[1 << 20];
        new Random(1).nextBytes(file);
        server.answer = (request, wire) -> wire.send("HTTP/1.1 200 OK", file);
        open(Egress.none().withRoute(Route.maven("r", server.url()).withPassword("ci", () -> "pw")));

        Wire wire = send("GET", "/routes/r/a.jar", "");

        assertThat(Arrays.equals(wire.readBody(wire.readHead()), file)).isTrue();
    }

    @Test
    void anErrorThatEchoesAGuessAtTheCredentialDoesNotTellWhetherItIsRight() throws IOException {
        List<StubServer.Answer> echoes = List.of(
                (request, wire) -> wire.reply(404, "Cannot GET " + request.target()),
                (request, wire) -> wire.write(request.target() + "\r\n\r\n"));
        open(Route.generic("r", server.url()));
        for (StubServer.Answer echo : echoes) {
            server.answer = echo;
            assertThat(get("/routes/r/" + PASSWORD.substring(0, 4)).body())
                    .isEqualTo(get("/routes/r/none").body());
        }

        server.answer = echoes.get(0);
        assertThat(get("/routes/r/a").status()).isEqualTo(404);
        open(Egress.none().withRoute(Route.generic("r", server.url())));
        assertThat(get("/routes/r/a").body()).as("without a credential").isEqualTo("Cannot GET /a");
    }

    @Test
    void whereAStreamPausesDoesNotTellWhetherAnEchoedGuessIsRight() throws IOException {
        open(Route.generic("r", server.url()));
        for (String guess : List.of(PASSWORD.substring(0, 4), "none")) {
            server.answer = (request, wire) -> wire.beginStream().chunk("a whole line\n" + guess);
            Wire wire = send("GET", "/routes/r/a", "");
            wire.readHead();

            assertThat(wire.readChunkText()).isEqualTo("a whole line\n");
        }
    }

    @Test
    void sendsATokenOrAHeaderAndSaysWhenThereIsNone() throws IOException {
        open(Egress.none()
                .withRoute(Route.generic("a", server.url()).withBearerToken(() -> "t1\n"))
                .withRoute(Route.generic("b", server.url()).withHeader("Private-Token", () -> "t2"))
                .withRoute(Route.generic("c", server.url()).withBearerToken(() -> {
                    throw new IllegalStateException("vault said: t3");
                })));

        get("/routes/a/");
        assertThat(server.last().headers()).containsEntry("Authorization", "Bearer t1");
        get("/routes/b");
        assertThat(server.last().headers()).containsEntry("Private-Token", "t2");
        assertThat(get("/routes/c/").body())
                .contains("token of route c could not be read")
                .doesNotContain("t3");
    }

    @Test
    void aRedirectStaysOnTheRouteOrGoesWithoutTheCredentialToAnAllowedHost() throws IOException {
        StubServer store = secureServer();
        server.answer = (request, wire) -> wire.reply(
                302,
                "",
                "Location: "
                        + switch (request.target()) {
                            case "/repo/inside" -> server.url() + "/repo/new?x=1";
                            case "/repo/outside" -> "/admin";
                            default -> "https://repo.test:" + store.port() + "/blob?signature=1";
                        });
        Route route = Route.maven("r", server.url() + "/repo").withPassword("ci", () -> PASSWORD);
        open(route);
        assertThat(get("/routes/r/inside").headers()).containsEntry("Location", "/routes/r/new?x=1");
        assertThat(get("/routes/r/outside").body()).contains("out of its base URL");
        assertThat(get("/routes/r/stored").body()).contains("Egress.withHost(\"repo.test:" + store.port());
        assertThat(store.connections).isEmpty();

        open(allowing(store).withRoute(route));
        assertThat(get("/routes/r/stored").body()).isEqualTo("ok");
        assertThat(store.last().target()).isEqualTo("/blob?signature=1");
        assertThat(store.last().headers()).doesNotContainKey("Authorization");

        store.answer = server.answer;
        assertThat(get("/routes/r/stored").body()).contains("redirects to no end");
    }

    @Test
    void npmTarballsPointAtTheRouteAndNothingElseChanges() throws IOException {
        String base = server.url() + "/npm/";
        String packument = json("{'readme':'BASEx','n':1.10,'a':{'tarball':'BASEa/-/a.tgz'},"
                + "'b':{'tarball':'https://files.test/b.tgz'}}");
        server.answer = (request, wire) -> wire.send(
                "HTTP/1.1 200 OK",
                ModelProxyTest.gzip(packument.replace("BASE", base)),
                "Content-Type: application/vnd.npm.install-v1+json",
                "Content-Encoding: gzip");
        open(Route.npm("r", base));

        assertThat(get("/routes/r/a").body())
                .isEqualTo(packument.replace("BASEx", base + "x").replace("BASE", "http://127.0.0.1:1/routes/r/"));
        for (String lockedPath : List.of("npm/a/-/a.tgz", "routes/r/a/-/a.tgz")) {
            get("/routes/r/" + lockedPath);
            assertThat(server.last().target()).isEqualTo("/npm/a/-/a.tgz");
        }
    }

    @Test
    void anNpmPackageMayHaveTheNameOfTheRegistrysPath() throws IOException {
        open(Route.npm("r", server.url() + "/npm"));

        for (String path : List.of("npm/-/npm-1.tgz", "npm/npm/-/npm-1.tgz")) {
            get("/routes/r/" + path);
            assertThat(server.last().target()).isEqualTo("/npm/npm/-/npm-1.tgz");
        }
    }

    @Test
    void isAlsoServedAsAProxyRequestForAnyLoopbackHost() throws IOException {
        server.answer = (request, wire) ->
                wire.reply(200, json("{'tarball':'" + server.url() + "/a.tgz'}"), "Content-Type: application/json");
        Route route = Route.npm("r", server.url());
        open(route);

        assertThat(get("http://127.0.0.2" + route.path() + "a").body()).contains("http://127.0.0.2/routes/r/a.tgz");
        assertThat(get("http://127.0.0.2/other").status()).isEqualTo(403);
        assertThat(lookups).isEmpty();
    }

    @Test
    void aPythonIndexLendsTheFilesThatItLinksToAndNoOthers() throws IOException {
        server.answer = (request, wire) -> wire.reply(
                200,
                "<a href='../../packages/a-1.whl#sha256=1'>é</a><a HREF=\"https://files.test/b.whl?a=1&amp;b=2\">",
                "Content-Type: text/html");
        open(Route.pip("r", server.url() + "/pypi/simple"));

        String page = get("/routes/r/a/").body();
        assertThat(page).endsWith("/a-1.whl#sha256=1\">é</a><a href=\"https://files.test/b.whl?a=1&amp;b=2\">");
        String link = page.substring(page.indexOf("/routes/"), page.indexOf('#'));

        get(link + ".metadata");
        assertThat(server.last().target()).isEqualTo("/pypi/packages/a-1.whl.metadata");
        assertThat(get(link.replace("a-1", "other")).status()).isEqualTo(403);
        open(Route.pip("r", server.url() + "/another/simple"));
        assertThat(get(link).status()).isEqualTo(403);
    }

    @Test
    void aDownloadOverTheCapIsRefusedOrCutAndSoIsOneThatBreaks() throws IOException {
        open(Egress.none().withRoute(Route.generic("r", server.url())).withMaxBytes(100_000));
        server.answer = (request, wire) -> wire.reply(200, "x".repeat(200_000));
        assertThat(get("/routes/r/large").body()).contains("Egress.withMaxBytes");

        server.answer = (request, wire) -> wire.beginStream().chunk("part").close();
        assertThatIOException().isThrownBy(() -> get("/routes/r/broken"));

        server.answer = (request, wire) -> wire.stream("x".repeat(200_000));
        assertThatIOException().isThrownBy(() -> get("/routes/r/unsized"));
        assertThat(eventCodes()).containsExactly("too_many_bytes", "too_many_bytes");
    }

    private void open(Route route) throws IOException {
        open(Egress.none().withRoute(route.withPassword("ci", () -> PASSWORD)));
    }
}
