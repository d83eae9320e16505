package dev.rivumi.gateway;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.BeforeEach;

/** An entrance with egress, for which every name resolves to loopback, where the test's own servers are. */
abstract class EgressFixture extends GatewayFixture {
    private static final HeldCertificate CERTIFICATE =
            new HeldCertificate.Builder().addSubjectAlternativeName("repo.test").build();
    static final HandshakeCertificates TLS = new HandshakeCertificates.Builder()
            .heldCertificate(CERTIFICATE)
            .addTrustedCertificate(CERTIFICATE.certificate())
            .build();

    final List<String> lookups = new CopyOnWriteArrayList<>();
    final OkHttpClient.Builder hostClient = HTTP.newBuilder()
            .proxy(Proxy.NO_PROXY)
            .sslSocketFactory(TLS.sslSocketFactory(), TLS.trustManager())
            .dns(name -> {
                lookups.add(name);
                return List.of(InetAddress.getLoopbackAddress());
            });
    StubServer server;
    Entrance entrance;

    @BeforeEach
    final void startServer() throws IOException {
        server = closing(new StubServer());
    }

    StubServer secureServer() throws IOException {
        return closing(new StubServer(TLS.sslContext().getServerSocketFactory()));
    }

    void open(Egress egress) throws IOException {
        if (gateway == null) {
            start(builder().httpClient(hostClient.build()));
        }
        entrance = closing(gateway.openWithoutModel(runId(), 1, egress));
    }

    /** Allows repo.test, and the loopback address that it resolves to, on a server's port. */
    static Egress allowing(StubServer target) {
        return Egress.none().withHost("repo.test:" + target.port()).withHost(target.authority());
    }

    Wire send(String method, String target, String body, String... headers) throws IOException {
        String host = target.startsWith("/")
                ? "127.0.0.1:1"
                : target.replaceFirst("^\\w+://", "").split("/", -1)[0];
        String[] all =
                Stream.concat(Stream.of("Host: " + host), Stream.of(headers)).toArray(String[]::new);
        return connect(entrance).send(method + " " + target + " HTTP/1.1", body, all);
    }

    Wire.Message get(String target, String... headers) throws IOException {
        return send("GET", target, "", headers).read();
    }
}
