package dev.rivumi.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;

class HostProxyTest extends EgressFixture {
    @Test
    void anEmptyListAllowsNothingAndEachDenialIsReadableAndAnEvent() throws IOException {
        open(Egress.none());
        String name = "repo.test:" + server.port();

        for (Wire.Message reply : List.of(
                get("http://" + name + "/"),
                get("http://" + name + "/v1/responses"),
                connectTo(name).read())) {
            assertThat(reply.status()).isEqualTo(403);
            assertThat(reply.body()).contains("Egress.withHost(\"" + name + "\")");
        }
        assertThat(get(server.url() + "/").status()).isEqualTo(403);

        assertThat(events).hasSize(4).allMatch(event -> event.kind() == GatewayEvent.Kind.EGRESS_DENIED);
        assertThat(lookups).isEmpty();
        assertThat(server.connections).isEmpty();
    }

    @Test
    void theTcpPortIsNoProxyAndHasNoRoutes() throws IOException {
        open(allowing(server).withRoute(Route.generic("r", server.url())));
        for (String target : List.of("GET " + server.url() + "/", "CONNECT " + server.authority(), "GET /routes/r/")) {
            Wire wire = connect()
                    .sendHead(target + " HTTP/1.1", "Host: " + server.authority(), "Authorization: Bearer " + token);
            assertThat(wire.read().status()).isEqualTo(404);
        }
        assertThat(server.connections).isEmpty();
    }

    @Test
    void anAllowedNameThatResolvesToLoopbackNeedsThatAddressAllowed() throws IOException {
        String name = "repo.test:" + server.port();
        open(Egress.none().withHost(name));

        assertThat(get("http://" + name + "/").body()).contains("loopback, private or link-local");
        assertThat(connectTo(name).read().status()).isEqualTo(403);
        assertThat(server.connections).isEmpty();
    }

    @Test
    void forwardsHttpWithOneLookUpAndWithoutHopHeadersOrTheHostsInterceptors() throws IOException {
        hostClient.addInterceptor(chain -> chain.proceed(
                chain.request().newBuilder().header("X-Corporate", "secret").build()));
        open(allowing(server));
        server.answer =
                (request, wire) -> wire.reply(302, "moved", "Location: /b", "Set-Cookie: a=1", "Set-Cookie: b=2");

        Wire.Message reply = send(
                        "PUT",
                        "http://repo.test:" + server.port() + "/a%2Fb?x=1",
                        "body",
                        "Proxy-Authorization: x",
                        "Connection: x-hop",
                        "X-Hop: 1",
                        "X-Own: 1")
                .read();

        assertThat(reply.status() + reply.body()).isEqualTo("302moved");
        assertThat(reply.headers()).containsEntry("Set-Cookie", "a=1,b=2");
        assertThat(server.last().firstLine() + server.last().body()).isEqualTo("PUT /a%2Fb?x=1 HTTP/1.1body");
        assertThat(server.last().headers())
                .containsEntry("Host", "repo.test:" + server.port())
                .containsKey("X-Own")
                .doesNotContainKeys("Proxy-Authorization", "X-Hop", "X-Corporate");
        assertThat(lookups).containsExactly("repo.test");
    }

    @Test
    void aHostHeaderCannotNameAnotherSite() throws IOException {
        open(allowing(server));
        Wire wire = connect(entrance).sendHead("GET " + server.url() + "/ HTTP/1.1", "Host: other.test");
        assertThat(wire.read().status()).isEqualTo(400);
        assertThat(server.connections).isEmpty();
    }

    @Test
    void tunnelsTlsThatNamesTheAllowedHost() throws IOException {
        StubServer secure = secureServer();
        open(allowing(secure));
        String large = "x".repeat(3 << 20);
        secure.answer = (request, wire) -> wire.reply(200, request.body());

        Wire wire = handshake(tunnelTo("repo.test:" + secure.port()), "REPO.test");

        assertThat(wire.send("POST / HTTP/1.1", large).read().body().equals(large))
                .isTrue();
        assertThat(lookups).containsExactly("repo.test");
        assertThat(events).isEmpty();
    }

    @Test
    void aTlsServerNameThatDiffersOrIsMissingIsRefusedBeforeTheServerSeesAByte() throws IOException {
        StubServer secure = secureServer();
        open(allowing(secure));
        String name = "repo.test:" + secure.port();

        assertThatIOException().isThrownBy(() -> handshake(tunnelTo(name), "other.test"));
        assertThatIOException().isThrownBy(() -> handshake(tunnelTo(name)));
        assertThatIOException().isThrownBy(() -> handshake(tunnelTo(secure.authority()), "other.test"));
        handshake(tunnelTo(secure.authority()));

        eventually(() -> events.size() == 3);
        assertThat(eventCodes()).containsOnly("server_name_mismatch");
        assertThat(events.toString()).contains("named the server 'other.test'", "named no server");
    }

    @Test
    void passesOnBytesSentWithTheConnectAndAHalfClose() throws IOException {
        open(allowing(server));
        Wire wire = connect(entrance)
                .write("CONNECT " + server.authority() + " HTTP/1.1\r\nHost: " + server.authority()
                        + "\r\n\r\nGET /early HTTP/1.1\r\n\r\n");
        assertThat(wire.readHead().status()).isEqualTo(200);
        wire.socket.shutdownOutput();

        assertThat(wire.read().body()).isEqualTo("ok");
        assertThat(wire.isCut()).isTrue();
    }

    @Test
    void tunnelsForClientsThatSendNoHostOrAskToClose() throws IOException {
        open(allowing(server));
        for (String rest : List.of("HTTP/1.0", "HTTP/1.1\r\nHost: " + server.authority() + "\r\nConnection: close")) {
            Wire wire = connect(entrance).sendHead("CONNECT " + server.authority() + " " + rest);
            assertThat(wire.readHead().status()).isEqualTo(200);
            assertThat(wire.sendHead("GET / HTTP/1.1").read().body()).isEqualTo("ok");
        }
    }

    @Test
    void capsConnections() throws IOException {
        open(allowing(server).withMaxConnections(2));
        tunnelTo(server.authority());
        get(server.url() + "/");

        assertThat(connectTo(server.authority()).read().body()).contains("Egress.withMaxConnections");
        assertThat(eventCodes()).containsExactly("too_many_connections");
    }

    @Test
    void capsBytesInATunnelAndThenRefusesEverything() throws IOException {
        open(allowing(server).withMaxBytes(100_000));
        server.answer = (request, wire) -> wire.reply(200, "x".repeat(1_000_000));

        Wire tunnel = tunnelTo(server.authority()).sendHead("GET / HTTP/1.1");

        assertThat(tunnel.in.readAllBytes().length).isBetween(1, 100_000);
        assertThat(get(server.url() + "/").body()).contains("Egress.withMaxBytes");
        assertThat(eventCodes()).containsExactly("too_many_bytes", "too_many_bytes");
    }

    @Test
    void closingTheEntranceOrStayingSilentEndsATunnelOnBothSides() throws IOException {
        start(builder()
                .httpClient(hostClient.build())
                .limits(GatewayLimits.defaults().withIdleTimeout(Duration.ofSeconds(2))));
        open(allowing(server));
        assertThat(tunnelTo(server.authority()).isCut()).isTrue();

        gateway = null;
        open(allowing(server));
        Wire tunnel = tunnelTo(server.authority());
        entrance.close();

        assertThat(tunnel.isCut()).isTrue();
        eventually(() ->
                server.connections.size() == 2 && server.connections.stream().allMatch(socket -> socket.isClosed()));
    }

    @Test
    void goesThroughTheHostsOwnProxyWithItsCredentialAndStillChecksTheOpening() throws IOException {
        StubServer secure = secureServer();
        server.answer = (request, wire) -> {
            if (!"Basic abc".equals(request.headers().get("Proxy-Authorization"))) {
                wire.reply(407, "", "Proxy-Authenticate: Basic realm=\"r\"");
            } else if (request.firstLine().startsWith("CONNECT")) {
                wire.sendHead("HTTP/1.1 200 OK").joinTo(secure.port());
            } else {
                wire.reply(200, "by proxy " + request.target());
            }
        };
        hostClient
                .proxy(server.asProxy())
                .dns(name -> name.equals("repo.test") ? List.of() : List.of(InetAddress.getLoopbackAddress()))
                .proxyAuthenticator((route, response) ->
                        response.challenges().get(0).scheme().equals("Basic")
                                ? response.request()
                                        .newBuilder()
                                        .header("Proxy-Authorization", "Basic abc")
                                        .build()
                                : null);
        open(Egress.none().withHost("repo.test:443").withHost("repo.test:80"));

        assertThat(get("http://repo.test/a").body()).isEqualTo("by proxy http://repo.test/a");
        Wire tls = handshake(tunnelTo("repo.test:443"), "repo.test");
        assertThat(tls.sendHead("GET / HTTP/1.1").read().body()).isEqualTo("ok");
        assertThat(server.last().target()).isEqualTo("repo.test:443");

        tunnelTo("repo.test:443").write("GET / HTTP/1.1\r\n\r\n");
        eventually(() -> events.toString().contains("did not start with TLS"));
    }

    private Wire connectTo(String authority) throws IOException {
        return connect(entrance).sendHead("CONNECT " + authority + " HTTP/1.1", "Host: " + authority);
    }

    private Wire tunnelTo(String authority) throws IOException {
        Wire wire = connectTo(authority);
        assertThat(wire.readHead().status()).isEqualTo(200);
        return wire;
    }

    private static Wire handshake(Wire tunnel, String... serverName) throws IOException {
        SSLSocket socket = (SSLSocket) TLS.sslSocketFactory().createSocket(tunnel.socket, "127.0.0.1", 1, true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setServerNames(serverName.length == 0 ? List.of() : List.of(new SNIHostName(serverName[0])));
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return new Wire(socket);
    }
}
