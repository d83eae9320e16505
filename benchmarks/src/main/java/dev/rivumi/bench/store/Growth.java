package dev.rivumi.bench.store;

import static java.util.Objects.requireNonNull;

import dev.rivumi.bench.Report;
import dev.rivumi.bench.Target;
import dev.rivumi.bench.Timings;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunQuery;
import dev.rivumi.run.RunStatus;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.store.RunSubmissions;
import dev.rivumi.runtime.store.Store;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;

/** Compares a store of 100,000 runs with one of 1,000. In each, the older half has ended and the rest is queued. */
final class Growth {
    static final String FEW = "few";

    private static final int WARM_UPS = 100;
    private static final int ROUNDS = 300;

    /** A store, and a way to fill it faster than by submitting. */
    record Subject(Store store, Connection connection) implements AutoCloseable {
        @Override
        public void close() throws SQLException {
            connection.close();
            store.close();
        }
    }

    interface Opener {
        Subject open(String name) throws Exception;
    }

    private record Filled(Store store, int runs) {}

    private Growth() {}

    static void report(String engine, Opener opener) throws Exception {
        try (Subject small = opener.open(FEW);
                Subject large = opener.open("many")) {
            Filled few = fill(small, 1_000);
            Filled many = fill(large, 100_000);
            compare(
                    engine + ": status",
                    few,
                    many,
                    filled -> filled.store()
                            .queries()
                            .find("r" + ThreadLocalRandom.current().nextInt(filled.runs()))
                            .orElseThrow());
            compare(
                    engine + ": claim",
                    few,
                    many,
                    filled -> filled.store()
                            .claims()
                            .next("host", Integer.MAX_VALUE, Long.MAX_VALUE)
                            .orElseThrow());
            RunQuery page = RunQuery.all().withOwner("o3").withStatus(RunStatus.CANCELLED);
            Report.note(
                    engine + ": a page behind 50,000 newer runs",
                    Timings.measure(10, 30, () -> many.store().queries().list(page)));
        }
    }

    private static void compare(String subject, Filled few, Filled many, Function<Filled, ?> work) throws Exception {
        List<Timings> timings = Timings.interleave(
                WARM_UPS, ROUNDS, () -> requireNonNull(work.apply(many)), () -> requireNonNull(work.apply(few)));
        Report.time(subject + " at 100,000 runs", timings.get(0), "1,000 runs", timings.get(1), Target.atMost(1.5));
    }

    /** Copies one real ended run and one real queued run. */
    private static Filled fill(Subject subject, int runs) throws SQLException {
        Store store = subject.store();
        RunRequest request = RequestValidator.of(RequestPolicy.defaults())
                .request("Explain.")
                .build();
        for (String id : List.of("ended", "queued")) {
            store.submissions()
                    .add(id, request, SubmitOptions.defaults(), new RunSubmissions.Bounds(2, 2, Long.MAX_VALUE));
        }
        store.endings().cancel("ended");
        store.hosts().join("host", Duration.ofDays(1));
        String numbers = "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < " + runs + ") ";
        String original = "CASE WHEN i < " + runs / 2 + " THEN 'ended' ELSE 'queued' END";
        String columns = "status, version, attempt, cancel_requested, heap_bytes, last_event, created_at, finished_at,"
                + " summary";
        try (Statement sql = subject.connection().createStatement()) {
            sql.execute(
                    numbers + "INSERT INTO rivumi_runs (id, owner, " + columns + ") SELECT 'r' || i, 'o' || i % 10, "
                            + columns + " FROM n JOIN rivumi_runs ON id = " + original + " ORDER BY i");
            sql.execute(numbers + "INSERT INTO rivumi_payloads SELECT 'r' || i, kind, part, content"
                    + " FROM n JOIN rivumi_payloads ON run_id = " + original);
            sql.execute("INSERT INTO rivumi_owners (owner, queued, running, served_at)"
                    + " SELECT owner, count(*), 0, 0 FROM rivumi_runs"
                    + " WHERE status = 'queued' AND owner <> 'default' GROUP BY owner");
            if (subject.connection().getMetaData().getDatabaseProductName().equals("PostgreSQL")) {
                // As autovacuum would within a minute.
                sql.execute("ANALYZE");
            }
        }
        return new Filled(store, runs);
    }
}
