package dev.rivumi.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import dev.rivumi.testkit.sandbox.FakeProvider;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pools and drivers quote a URL that they cannot read. */
class DataSourceSecrecyTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"jdbc:postgres://u:hunter2@127.0.0.1/db", "jdbc:postgresql://127.0.0.1?sslpassword=a hunter2"})
    void theApplicationsUrlIsInNoError(String url) {
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(url);

            Throwable failure = catchThrowable(() -> Rivumi.builder()
                    .backend(new FakeProvider())
                    .dataSource(pool)
                    .build()
                    .close());

            assertThat(Throwables.getStackTrace(failure))
                    .contains("The store is not available")
                    .doesNotContain("hunter2");
        }
    }
}
