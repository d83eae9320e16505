package dev.rivumi.spring;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.DriverDataSource;
import dev.rivumi.config.ConnectionPools;
import java.util.List;
import java.util.Properties;
import javax.sql.DataSource;
import org.springframework.util.ClassUtils;

/** The store's own pool, if it has a JDBC URL. It is no {@code DataSource} bean, which Boot would take for the application's. */
final class StorePool implements ConnectionPools, AutoCloseable {
    private static final String DRIVER = "org.postgresql.Driver";
    private static final List<String> NEEDED = List.of("com.zaxxer.hikari.HikariDataSource", DRIVER);
    private static final long WAIT_MILLIS = 5_000;

    private Runnable closePool = () -> {};

    @Override
    public DataSource open(String address, Properties properties) {
        if (!NEEDED.stream().allMatch(name -> ClassUtils.isPresent(name, StorePool.class.getClassLoader()))) {
            throw new IllegalArgumentException(
                    "It needs a pool and a driver. Add com.zaxxer:HikariCP and org.postgresql:postgresql to the build.");
        }
        return Hikari.open(this, address, properties);
    }

    @Override
    public void close() {
        closePool.run();
    }

    /** Kept apart, so that Spring can inspect the bean in an application without HikariCP. */
    private static final class Hikari {
        static DataSource open(StorePool owner, String address, Properties parameters) {
            HikariDataSource pool = new HikariDataSource();
            pool.setPoolName("rivumi");
            pool.setDataSource(new DriverDataSource(address, DRIVER, parameters, null, null));
            pool.setConnectionTimeout(WAIT_MILLIS);
            owner.closePool = pool::close;
            return pool;
        }
    }
}
