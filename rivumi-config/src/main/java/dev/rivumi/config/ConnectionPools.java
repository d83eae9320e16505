package dev.rivumi.config;

import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Makes the connection pool of a PostgreSQL store. Whoever supplies this also closes the pool. */
@FunctionalInterface
public interface ConnectionPools {
    /** Returns a pool whose waits are bounded. The URL may itself hold the user and the password. */
    DataSource open(String jdbcUrl, @Nullable String user, @Nullable String password);
}
