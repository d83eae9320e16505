package dev.rivumi.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.rivumi.gateway.Model;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.host.HostBackend;
import dev.rivumi.runtime.host.HostSettings;
import dev.rivumi.runtime.host.RunHost;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.testkit.sandbox.FakeProvider;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The connection breaks at the commit that ends a run, either after or before the commit has taken effect. */
class LostReplyTest {
    @ParameterizedTest
    @CsvSource({"true, false", "false, false", "true, true"})
    void listenersHearThatTheRunFinishedOnce(boolean committed, boolean cancelledInTheQueue, @TempDir Path folder) {
        Breaking database = new Breaking(TestDatabase.sqlite(folder).raw(), committed);
        List<String> heard = new CopyOnWriteArrayList<>();
        HostSettings settings = new HostSettings();
        settings.models.add(Model.openAi("made-up-key", "m").withBaseUrl("http://127.0.0.1:1/v1"));
        settings.agent = context -> AgentOutcome.answered("done");
        settings.maxRunning = cancelledInTheQueue ? 0 : 1;
        settings.backend = HostBackend.borrowed(new FakeProvider());
        settings.store = () -> Store.open(database);
        settings.listeners.add(event -> heard.add(event.type()));

        try (RunHost host = RunHost.start(settings)) {
            RunHandle run = host.submit(host.validator().request("Work.").build(), SubmitOptions.defaults());
            if (cancelledInTheQueue) {
                assertThatThrownBy(run::cancel).hasMessageContaining("unavailable");
            }
            await().atMost(Duration.ofMinutes(1)).until(() -> heard.contains(RunEvent.FINISHED));
        }

        assertThat(database.broke).isTrue();
        assertThat(heard).doesNotHaveDuplicates().endsWith(RunEvent.FINISHED);
    }

    private static final class Breaking extends ForwardingDatabase {
        final AtomicBoolean broke = new AtomicBoolean();
        private final boolean afterCommit;

        Breaking(Database real, boolean afterCommit) {
            super(real);
            this.afterCommit = afterCommit;
        }

        @Override
        public <T> T write(Work<T> work) {
            T result = real.write(sql -> {
                T written = work.run(sql);
                if (!afterCommit && breaksAt(written)) {
                    lose();
                }
                return written;
            });
            if (breaksAt(result)) {
                real.execute(sql -> lose());
            }
            return result;
        }

        private boolean breaksAt(Object result) {
            return result instanceof Optional<?> update
                    && update.orElse(null) instanceof RunUpdate
                    && broke.compareAndSet(false, true);
        }

        private static void lose() throws SQLException {
            throw new SQLException("The connection was reset.", "08006");
        }
    }
}
