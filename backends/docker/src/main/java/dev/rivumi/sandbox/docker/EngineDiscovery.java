package dev.rivumi.sandbox.docker;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.rivumi.sandbox.SandboxException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import okio.ByteString;

/** Finds the engine as the docker command does. An engine that is named is never replaced by another. */
final class EngineDiscovery {
    private static final String DEFAULT_CONTEXT = "default";
    private static final int MAX_FILE_BYTES = 4 << 20;

    private final Map<String, String> variables;
    private final Path home;
    private final Path root;

    EngineDiscovery(Map<String, String> variables, Path home, Path root) {
        this.variables = variables;
        this.home = home;
        this.root = root;
    }

    static EngineDiscovery onThisMachine() {
        Map<String, String> variables = System.getenv();
        return new EngineDiscovery(
                variables, Path.of(variables.getOrDefault("HOME", System.getProperty("user.home"))), Path.of("/"));
    }

    EngineAddress find(DockerSettings settings) {
        if (settings.endpoint() != null) {
            return settings.endpoint();
        }
        try {
            String context = settings.context() != null ? settings.context() : currentContext();
            if (!context.equals(DEFAULT_CONTEXT)) {
                return ofContext(context);
            }
            return variable("DOCKER_HOST").map(this::ofVariables).orElseGet(this::usualSocket);
        } catch (IllegalArgumentException e) {
            throw SandboxException.unavailable(
                    "The engine that the environment names cannot be used.", String.valueOf(e.getMessage()));
        }
    }

    private String currentContext() {
        if (variable("DOCKER_HOST").isPresent()) {
            return DEFAULT_CONTEXT;
        }
        String name = variable("DOCKER_CONTEXT")
                .orElseGet(() -> read(configuration().resolve("config.json"))
                        .path("currentContext")
                        .asText(""));
        return name.isEmpty() ? DEFAULT_CONTEXT : name;
    }

    private EngineAddress ofContext(String name) {
        Path contexts = configuration().resolve("contexts");
        String key = ByteString.encodeUtf8(name).sha256().hex();
        JsonNode docker =
                read(contexts.resolve("meta").resolve(key).resolve("meta.json")).at("/Endpoints/docker");
        if (!docker.hasNonNull("Host")) {
            throw SandboxException.unavailable(
                    "There is no docker context '" + name + "' in " + contexts + ".",
                    "Choose one that 'docker context ls' shows, or give the 'host' setting.");
        }
        if (docker.path("SkipTLSVerify").asBoolean()) {
            throw unverified("The docker context '" + name + "'", "Give the context the engine's CA certificate.");
        }
        Path certificates = contexts.resolve("tls").resolve(key).resolve("docker");
        return EngineAddress.parse(docker.path("Host").asText(), Files.isDirectory(certificates) ? certificates : null);
    }

    private EngineAddress ofVariables(String host) {
        boolean verify = variable("DOCKER_TLS_VERIFY").isPresent();
        if (!verify && variable("DOCKER_TLS").isPresent() && !host.startsWith("unix:")) {
            throw unverified("DOCKER_TLS", "Set DOCKER_TLS_VERIFY=1.");
        }
        return EngineAddress.parse(
                host, verify ? variable("DOCKER_CERT_PATH").map(Path::of).orElse(configuration()) : null);
    }

    private EngineAddress usualSocket() {
        Optional<Path> session = variable("XDG_RUNTIME_DIR").map(Path::of);
        List<Path> sockets = new ArrayList<>();
        sockets.add(root.resolve("var/run/docker.sock"));
        sockets.add(home.resolve(".docker/run/docker.sock"));
        sockets.add(home.resolve(".docker/desktop/docker.sock"));
        session.ifPresent(folder -> sockets.add(folder.resolve("docker.sock")));
        session.ifPresent(folder -> sockets.add(folder.resolve("podman/podman.sock")));
        sockets.add(root.resolve("run/podman/podman.sock"));
        variable("TMPDIR").ifPresent(folder -> sockets.add(Path.of(folder, "podman/podman-machine-default-api.sock")));
        sockets.add(home.resolve(".local/share/containers/podman/machine/podman.sock"));
        return sockets.stream()
                .filter(Files::exists)
                .findFirst()
                .map(EngineAddress::of)
                .orElseThrow(() -> SandboxException.unavailable(
                        "No container engine has a socket at any of " + sockets + ".",
                        "Start Docker or 'podman system service', or name an engine in DOCKER_HOST."));
    }

    private Path configuration() {
        return variable("DOCKER_CONFIG").map(Path::of).orElse(home.resolve(".docker"));
    }

    private Optional<String> variable(String name) {
        return Optional.ofNullable(variables.get(name)).filter(value -> !value.isEmpty());
    }

    private static JsonNode read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return Engine.JSON.readTree(in.readNBytes(MAX_FILE_BYTES));
        } catch (NoSuchFileException e) {
            return MissingNode.getInstance();
        } catch (IOException e) {
            // The parser's message may quote the file, which holds registry passwords.
            String problem = e instanceof JsonProcessingException ? " is not valid JSON." : " cannot be read.";
            throw SandboxException.unavailable(file + problem, "Repair it, or name an engine in DOCKER_HOST.");
        }
    }

    private static SandboxException unverified(String source, String remedy) {
        return SandboxException.unavailable(
                source + " asks for TLS without checking who answers, and sandboxes carry source code and tokens.",
                remedy);
    }
}
