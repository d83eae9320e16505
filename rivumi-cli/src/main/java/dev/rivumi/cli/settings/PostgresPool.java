package dev.rivumi.cli.settings;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.DriverDataSource;
import java.util.Properties;
import javax.sql.DataSource;

/** Opens a pool that lasts as long as the process. */
final class PostgresPool {
    private PostgresPool() {}

    static DataSource open(String address, Properties properties) {
        HikariDataSource pool = new HikariDataSource();
        // The pool logs its own properties, but not those of a data source.
        pool.setDataSource(new DriverDataSource(address, "org.postgresql.Driver", properties, null, null));
        pool.setConnectionTimeout(5_000);
        return pool;
    }
}
