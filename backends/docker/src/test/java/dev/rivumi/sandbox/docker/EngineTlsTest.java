package dev.rivumi.sandbox.docker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import mockwebserver3.MockWebServer;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EngineTlsTest {
    private final Certificates certificates = new Certificates();

    @AutoClose
    final MockWebServer server = new MockWebServer();

    @AutoClose
    final FakeEngine engine = new FakeEngine();

    @TempDir
    Path folder;

    @BeforeEach
    void listen() throws IOException {
        engine.on("GET /containers/json", FakeEngine.json(200, List.of()));
        server.setDispatcher(engine);
        server.useHttps(certificates.server().getSocketFactory());
        server.requireClientAuth();
        server.start(InetAddress.getLoopbackAddress(), 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PRIVATE KEY", "RSA PRIVATE KEY", "EC PRIVATE KEY"})
    void provesItselfWithEachFormOfKey(String heading) throws IOException {
        certificates.writeClient(folder, heading);

        assertThat(provider().list(Map.of())).contains(List.of());
    }

    @Test
    void readsFilesAsWindowsToolsSaveThem() throws IOException {
        certificates.writeClient(folder, "PRIVATE KEY");
        for (String name : List.of("ca.pem", "cert.pem", "key.pem")) {
            Files.writeString(
                    folder.resolve(name),
                    "\uFEFF" + Files.readString(folder.resolve(name)).replace("\n", "\r\n") + "\r\n");
        }

        assertThat(provider().list(Map.of())).contains(List.of());
    }

    @Test
    void refusesAnEngineThatAnotherAuthoritySigned() throws IOException {
        certificates.writeClient(folder, "PRIVATE KEY");
        Files.writeString(
                folder.resolve("ca.pem"),
                new HeldCertificate.Builder().certificateAuthority(0).build().certificatePem());

        assertThat(provider().probe().remedy()).contains("certificates in " + folder);
        assertThat(engine.calls).isEmpty();
    }

    @Test
    void namesAFileThatItCannotUse() throws IOException {
        certificates.writeClient(folder, "PRIVATE KEY");
        Files.writeString(
                folder.resolve("key.pem"),
                "-----BEGIN ENCRYPTED PRIVATE KEY-----\nAAAA\n-----END ENCRYPTED PRIVATE KEY-----\n");

        assertThat(provider().probe().reason()).contains("key.pem holds no unencrypted");
    }

    private SandboxProvider provider() {
        return SandboxProviders.load(
                "docker", Map.of("host", "tcp://127.0.0.1:" + server.getPort(), "certificates", folder.toString()));
    }
}
