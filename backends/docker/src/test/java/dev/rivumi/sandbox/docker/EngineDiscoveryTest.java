package dev.rivumi.sandbox.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import okio.ByteString;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Discovery over folders and sockets made here. Nothing connects to them. */
class EngineDiscoveryTest {
    private final Map<String, String> variables = new HashMap<>();

    @TempDir
    Path root;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "var/run/docker.sock",
                "h/.docker/run/docker.sock",
                "h/.docker/desktop/docker.sock",
                "x/docker.sock",
                "x/podman/podman.sock",
                "run/podman/podman.sock",
                "t/podman/podman-machine-default-api.sock",
                "h/.local/share/containers/podman/machine/podman.sock"
            })
    void findsEachUsualSocket(String path) throws IOException {
        variables.putAll(Map.of("XDG_RUNTIME_DIR", root + "/x", "TMPDIR", root + "/t"));
        Path socket = socket(path);

        assertThat(find().socket()).isEqualTo(socket);
    }

    @Test
    void aDanglingLinkIsNoSocket() throws IOException {
        Files.createSymbolicLink(
                Files.createDirectories(root.resolve("var/run")).resolve("docker.sock"), root.resolve("gone"));
        Path podman = socket("run/podman/podman.sock");

        assertThat(find().socket()).isEqualTo(podman);
    }

    @Test
    void eachWayOfNamingAnEngineBeatsThoseBeforeIt() throws IOException {
        Path usual = socket("var/run/docker.sock");
        socket("run/podman/podman.sock");
        variables.putAll(Map.of("DOCKER_HOST", "", "DOCKER_CONTEXT", ""));
        assertThat(find().socket()).isEqualTo(usual);

        for (String name : List.of("current", "variable", "setting")) {
            context(name, "unix:///" + name, false);
        }
        write("h/.docker/config.json", "{\"currentContext\": \"current\"}");
        assertThat(find()).hasToString("unix:///current");
        variables.put("DOCKER_CONTEXT", "variable");
        assertThat(find()).hasToString("unix:///variable");
        variables.put("DOCKER_HOST", "unix:///host");
        assertThat(find()).hasToString("unix:///host");
        assertThat(find(Map.of("context", "setting"))).hasToString("unix:///setting");
        assertThat(find(Map.of("host", "unix:///given"))).hasToString("unix:///given");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsAConfigurationAsEditorsSaveIt(String encoding) throws IOException {
        context("büro", "unix:///office", false);
        Files.write(
                root.resolve("h/.docker/config.json"),
                "\uFEFF{\r\n\"currentContext\": \"büro\"\r\n}\r\n".getBytes(encoding));

        assertThat(find()).hasToString("unix:///office");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{}", "{\"currentContext\": \"default\"}", "{\"currentContext\": null}"})
    void aConfigurationThatNamesNoContextLeadsToTheUsualSocket(String json) throws IOException {
        Path usual = socket("var/run/docker.sock");
        write("h/.docker/config.json", json);

        assertThat(find().socket()).isEqualTo(usual);
    }

    @Test
    void dockerConfigMovesTheConfiguration() throws IOException {
        context("moved", "unix:///moved", false);
        Files.move(root.resolve("h/.docker"), root.resolve("elsewhere"));
        variables.putAll(Map.of("DOCKER_CONFIG", root + "/elsewhere", "DOCKER_CONTEXT", "moved"));

        assertThat(find()).hasToString("unix:///moved");
    }

    @Test
    void tlsComesFromTheVariablesOrTheContext() throws IOException {
        variables.put("DOCKER_HOST", "tcp://engine.example.com");
        assertThat(find().url()).hasToString("http://engine.example.com:2375/");
        variables.put("DOCKER_TLS_VERIFY", "1");
        assertThat(find().url()).hasToString("https://engine.example.com:2376/");
        assertThat(find().certificates()).isEqualTo(root.resolve("h/.docker"));
        variables.put("DOCKER_CERT_PATH", "/certs");
        assertThat(find().certificates()).isEqualTo(Path.of("/certs"));

        String key = context("remote", "tcp://[::1]:443", false);
        Path certificates =
                write("h/.docker/contexts/tls/" + key + "/docker/ca.pem", "").getParent();
        EngineAddress remote = find(Map.of("context", "remote"));
        assertThat(remote.url()).hasToString("https://[::1]/");
        assertThat(remote.certificates()).isEqualTo(certificates);
    }

    @Test
    void aNamedEngineThatCannotBeUsedIsNotReplacedByAnother() throws IOException {
        socket("var/run/docker.sock");
        write("h/.docker/config.json", "{\"auths\": secretword");
        assertRefused("config.json is not valid JSON");
        variables.put("DOCKER_CONTEXT", "absent");
        assertRefused("no docker context 'absent'");
        context("absent", "tcp://engine.example.com:2376", true);
        assertRefused("without checking who answers");
        variables.put("DOCKER_HOST", "ssh://me:secretword@engine.example.com");
        assertRefused("ssh -L");
        variables.putAll(Map.of("DOCKER_HOST", "tcp://engine.example.com", "DOCKER_TLS", "1"));
        assertRefused("DOCKER_TLS_VERIFY=1");
    }

    @Test
    void withNoEngineItSaysWhereItLooked() {
        assertRefused(root.resolve("var/run/docker.sock").toString());
    }

    private void assertRefused(String words) {
        SandboxException refusal = catchThrowableOfType(SandboxException.class, this::find);
        assertThat(refusal.kind()).isEqualTo(Kind.UNAVAILABLE);
        assertThat(refusal).hasMessageContaining(words).hasMessageNotContaining("secretword");
    }

    private EngineAddress find() {
        return find(Map.of());
    }

    private EngineAddress find(Map<String, String> settings) {
        return new EngineDiscovery(variables, root.resolve("h"), root).find(DockerSettings.parse(settings));
    }

    private String context(String name, String host, boolean skipVerify) throws IOException {
        String key = ByteString.encodeUtf8(name).sha256().hex();
        write(
                "h/.docker/contexts/meta/" + key + "/meta.json",
                FakeEngine.json(Map.of(
                        "Name",
                        name,
                        "Endpoints",
                        Map.of("docker", Map.of("Host", host, "SkipTLSVerify", skipVerify)))));
        return key;
    }

    /** Bound at a short path and then moved, since a socket's address holds only about 100 bytes. */
    private Path socket(String path) throws IOException {
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            server.bind(UnixDomainSocketAddress.of(root.resolve("s")));
        }
        Files.createDirectories(root.resolve(path).getParent());
        return Files.move(root.resolve("s"), root.resolve(path));
    }

    private Path write(String path, String text) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        return Files.writeString(root.resolve(path), text);
    }
}
