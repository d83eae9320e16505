package dev.rivumi.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.rivumi.run.RunReason;
import dev.rivumi.runtime.Rivumi;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionTemplate;

@Tag("postgres")
class PostgresStarterTest extends StarterFixture {
    private final String schema = "t" + UUID.randomUUID().toString().replace("-", "");
    private final String url = Objects.requireNonNull(System.getenv("RIVUMI_TEST_JDBC"), "Run scripts/test postgres.")
            + "&currentSchema=" + schema;
    private final JdbcTemplate outside = new JdbcTemplate(new DriverManagerDataSource(url));

    @BeforeEach
    void createSchema() {
        outside.execute("CREATE SCHEMA " + schema + "; CREATE TABLE orders (id int)");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRunNeitherCommitsTheCallersTransactionNorRollsBackWithIt(boolean proxied) {
        try (HikariDataSource pool = pool()) {
            starter(ANSWERS)
                    .withBean(
                            "orders",
                            DataSource.class,
                            () -> proxied ? new TransactionAwareDataSourceProxy(pool) : pool)
                    .withPropertyValues("rivumi.store.data-source=orders")
                    .run(context -> {
                        Rivumi rivumi = context.getBean(Rivumi.class);
                        new TransactionTemplate(new DataSourceTransactionManager(pool)).executeWithoutResult(status -> {
                            new JdbcTemplate(pool).update("INSERT INTO orders VALUES (1)");
                            assertThat(rivumi.run(request(rivumi)).reason()).contains(RunReason.UNCHECKED);
                            status.setRollbackOnly();
                        });
                    });
        }

        assertThat(outside.queryForList("SELECT id FROM orders")).isEmpty();
        assertThat(storedReasons()).containsExactly("unchecked");
    }

    @Test
    void aRunThatEndsDuringShutdownIsStoredBeforeThePoolCloses() {
        Waiting agent = new Waiting();
        starter(agent)
                .withBean("dataSource", HikariDataSource.class, this::pool)
                .withPropertyValues("rivumi.store.data-source=dataSource")
                .run(context -> {
                    Rivumi rivumi = context.getBean(Rivumi.class);
                    rivumi.submit(request(rivumi));
                    agent.started.acquire();
                    context.addApplicationListener(closed -> agent.goOn.countDown());
                });

        assertThat(storedReasons()).containsExactly("unchecked");
    }

    @Test
    void theApplicationsDataSourceIsLeftAloneUnlessItIsNamed() {
        starter(ANSWERS)
                .withBean("dataSource", HikariDataSource.class, this::pool)
                .run(context -> assertThat(context).hasSingleBean(Rivumi.class));

        assertThat(outside.queryForObject("SELECT to_regclass('rivumi_runs')", String.class))
                .isNull();
    }

    @Test
    void aJdbcUrlGetsAPoolOfItsOwn() {
        starter(ANSWERS).withPropertyValues("rivumi.store.jdbc-url=" + url).run(context -> {
            Rivumi rivumi = context.getBean(Rivumi.class);
            rivumi.submit(request(rivumi));
            assertThat(context).doesNotHaveBean(DataSource.class);
        });

        assertThat(outside.queryForList("SELECT id FROM rivumi_runs")).hasSize(1);
    }

    private HikariDataSource pool() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        return pool;
    }

    private List<String> storedReasons() {
        return outside.queryForList("SELECT reason FROM rivumi_runs", String.class);
    }
}
