package dev.rivumi.it.durability;

import com.zaxxer.hikari.HikariDataSource;
import dev.rivumi.gateway.Model;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** What the tests and their child JVMs share. A store is named by a JDBC URL, by a folder, or not at all. */
public final class Hosts {
    static final Duration LEASE = Duration.ofSeconds(6);

    private Hosts() {}

    /** Returns the real backend, keeping its own records in the folder that the test gave its children. */
    static SandboxProvider local(Path folder) {
        return SandboxProviders.load(
                "local", Map.of("state", folder.resolve("local").toString()));
    }

    static SandboxProvider localOfChild() {
        return local(Path.of(System.getProperty("java.io.tmpdir")));
    }

    public static Rivumi.Builder builder(SandboxProvider backend, String modelUrl) {
        return Rivumi.builder()
                .backend(backend)
                .model(Model.openAi("made-up-key", "m").withBaseUrl(modelUrl))
                .tokenSecret(new byte[32])
                .policy(RequestPolicy.builder().allowCheck("true").build())
                .lease(LEASE);
    }

    /** Returns what to close after the host. */
    public static AutoCloseable useStore(Rivumi.Builder host, String store) {
        if (store.startsWith("jdbc:")) {
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl(store);
            pool.setMaximumPoolSize(6);
            host.dataSource(pool);
            return pool;
        }
        if (!store.isEmpty()) {
            host.stateFolder(Path.of(store));
        }
        return () -> {};
    }

    /** Returns the URL of a new schema on the server that {@code scripts/test postgres} started. */
    public static String newPostgresSchema() throws SQLException {
        String url = Objects.requireNonNull(System.getenv("RIVUMI_TEST_JDBC"), "Run scripts/test postgres.");
        String schema = "t" + UUID.randomUUID().toString().replace("-", "");
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE SCHEMA " + schema);
        }
        return url + "&currentSchema=" + schema;
    }

    static List<String> sandboxIds(SandboxProvider provider) {
        return provider.list(Map.of()).orElseThrow().stream()
                .map(SandboxInfo::id)
                .toList();
    }

    /** Returns the status of one model call that says the given text. */
    static int callModel(URI gateway, String token, String text) {
        try {
            return post(gateway, token, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int post(URI gateway, String token, String text) throws IOException {
        HttpURLConnection call = (HttpURLConnection)
                URI.create(gateway + "/chat/completions").toURL().openConnection();
        try {
            byte[] body = ("{\"model\":\"m\",\"messages\":[{\"role\":\"user\",\"content\":\"" + text + "\"}]}")
                    .getBytes(StandardCharsets.UTF_8);
            call.setDoOutput(true);
            call.setFixedLengthStreamingMode(body.length);
            call.setRequestProperty("Authorization", "Bearer " + token);
            call.setRequestProperty("Content-Type", "application/json");
            try (OutputStream out = call.getOutputStream()) {
                out.write(body);
            }
            return call.getResponseCode();
        } finally {
            call.disconnect();
        }
    }

    public static ConditionFactory await() {
        return Awaitility.await().atMost(Duration.ofMinutes(4)).pollInterval(Duration.ofMillis(50));
    }
}
