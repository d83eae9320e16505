package dev.rivumi.cli.settings;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.DriverDataSource;
import dev.rivumi.config.internal.JdbcUrl;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens a pool that lasts as long as the process. */
final class PostgresPool {
    private PostgresPool() {}

    static DataSource open(String jdbcUrl, @Nullable String user, @Nullable String password) {
        JdbcUrl url = JdbcUrl.parse(jdbcUrl);
        Properties properties = url.properties(user, password);
        HikariDataSource pool = new HikariDataSource();
        // The pool logs its own properties, but not those of a data source.
        pool.setDataSource(new DriverDataSource(url.address(), "org.postgresql.Driver", properties, null, null));
        pool.setConnectionTimeout(5_000);
        return pool;
    }
}
