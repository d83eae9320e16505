package dev.rivumi.bench.store;

import com.zaxxer.hikari.HikariDataSource;
import dev.rivumi.bench.Report;
import dev.rivumi.bench.Target;
import dev.rivumi.bench.Timings;
import dev.rivumi.gateway.Model;
import dev.rivumi.run.RunHandle;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.content.ContentLimits;
import dev.rivumi.runtime.store.Store;
import dev.rivumi.testkit.sandbox.FakeProvider;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Takes an empty folder for SQLite and the JDBC URL of an empty PostgreSQL. Sandboxes are fakes, so they cost nothing. */
public final class StoreBenchmark {
    private static final int WARM_UPS = 200;
    private static final int ROUNDS = 300;
    private static final int QUEUED = 5_000;

    private StoreBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]);
        timeToStart(folder.resolve("start"));
        heapOfQueuedRuns(folder.resolve("queue"));
        Growth.report("SQLite", name -> {
            Path state = Files.createDirectory(folder.resolve(name));
            return new Growth.Subject(
                    Store.inFolder(state, ContentLimits.DEFAULTS),
                    DriverManager.getConnection("jdbc:sqlite:" + state.resolve("rivumi.db")));
        });
        try (HikariDataSource few = new HikariDataSource();
                HikariDataSource many = new HikariDataSource()) {
            Growth.report("PostgreSQL", name -> {
                HikariDataSource pool = name.equals(Growth.FEW) ? few : many;
                pool.setJdbcUrl(arguments[1] + "&currentSchema=" + name);
                pool.setMaximumPoolSize(2);
                pool.setConnectionInitSql("CREATE SCHEMA IF NOT EXISTS " + name);
                return new Growth.Subject(Store.inPostgres(pool, ContentLimits.DEFAULTS), pool.getConnection());
            });
        }
    }

    /** From the call of submit until the agent runs: storing, claiming, recording a sandbox and activating the token. */
    private static void timeToStart(Path state) throws InterruptedException {
        BlockingQueue<Long> starts = new LinkedBlockingQueue<>();
        long[] nanos = new long[ROUNDS];
        try (Rivumi rivumi = host(state)
                .agent(context -> {
                    starts.add(System.nanoTime());
                    return AgentOutcome.answered("");
                })
                .build()) {
            for (int round = -WARM_UPS; round < ROUNDS; round++) {
                long submitted = System.nanoTime();
                RunHandle run = submit(rivumi);
                nanos[Math.max(0, round)] = starts.take() - submitted;
                run.await();
            }
        }
        Report.millis("submit to the agent's start, idle host, SQLite", Timings.ofNanos(nanos), Target.atMost(20));
    }

    private static void heapOfQueuedRuns(Path state) throws InterruptedException {
        try (Rivumi rivumi = host(state).build()) {
            // Buffers and tables that the first runs grow are not the queue's.
            for (int i = 0; i < QUEUED / 2; i++) {
                submit(rivumi);
            }
            long before = usedHeap(rivumi);
            for (int i = 0; i < QUEUED; i++) {
                submit(rivumi);
            }
            double each = (usedHeap(rivumi) - before) / (double) QUEUED;
            Report.value("heap for each of 5,000 queued runs of 10 KB", each, "bytes", Target.atMost(16));
        }
    }

    private static long usedHeap(Rivumi rivumi) throws InterruptedException {
        for (int i = 0; i < 3; i++) {
            System.gc();
            Thread.sleep(100);
            // Handles are held weakly, and a submission clears away the ones that were collected.
            submit(rivumi);
        }
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    private static Rivumi.Builder host(Path state) {
        return Rivumi.builder()
                .model(Model.openAi("unused-key", "m").withBaseUrl("http://127.0.0.1:1/v1"))
                .backend(new FakeProvider())
                .stateFolder(state)
                .drainTimeout(Duration.ZERO);
    }

    private static RunHandle submit(Rivumi rivumi) {
        return rivumi.submit(
                rivumi.request("Explain.").file("a.txt", "x".repeat(10_000)).build());
    }
}
