package dev.rivumi.config;

import java.util.Properties;
import javax.sql.DataSource;

/** Makes the connection pool of a PostgreSQL store. Whoever supplies this also closes the pool. */
@FunctionalInterface
public interface ConnectionPools {
    /** Returns a pool whose waits are bounded. The address is safe to log, and the properties hold any password. */
    DataSource open(String address, Properties properties);
}
