package dev.rivumi.it.soak;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Where a soak takes place.
 *
 * @param store a JDBC URL or a folder
 * @param hostDisks the temporary folder of each host
 */
record SoakStorage(String store, Path storeDisk, List<Path> hostDisks) {
    static SoakStorage ofOneHost(Path folder) throws IOException {
        Path store = folder.resolve("store");
        return new SoakStorage(store.toString(), store, List.of(Files.createDirectory(folder.resolve("tmp"))));
    }

    /** Uses the server and the small disks that {@code scripts/test soak} has set up. */
    static SoakStorage ofThreeHosts() throws SQLException {
        Path disks = Path.of(Objects.requireNonNull(System.getenv("RIVUMI_SOAK_DISKS"), "Run scripts/test soak."));
        String server = System.getenv("RIVUMI_TEST_JDBC");
        try (Connection connection = DriverManager.getConnection(server);
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLESPACE small LOCATION '" + disks.resolve("store") + "'");
            statement.execute("ALTER DATABASE postgres SET default_tablespace = small");
        }
        return new SoakStorage(
                server,
                disks.resolve("store"),
                Stream.of("a", "b", "c").map(disks::resolve).toList());
    }

    long number(String query) throws SQLException {
        String url = store.startsWith("jdbc:") ? store : "jdbc:sqlite:" + storeDisk.resolve("rivumi.db");
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            rows.next();
            return rows.getLong(1);
        }
    }

    long storeBytes() throws SQLException {
        return number(
                store.startsWith("jdbc:")
                        ? "SELECT pg_tablespace_size('small')"
                        : "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()");
    }

    long temporaryFiles() {
        return hostDisks.stream()
                .mapToLong(disk -> Leftovers.count(disk.toFile(), name -> true))
                .sum();
    }
}
