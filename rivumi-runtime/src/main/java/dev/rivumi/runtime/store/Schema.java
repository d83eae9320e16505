package dev.rivumi.runtime.store;

import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.Sql;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The tables, as a list of migrations. A released migration never changes; times are the database's, in ms. */
final class Schema {
    /** Any number that other users of the database are unlikely to lock: "rivumi" in ASCII. */
    private static final long ADVISORY_LOCK = 0x726976756d69L;

    private static final String ONLY_POSTGRESQL = "{postgresql}";

    private static final List<String> MIGRATIONS = List.of("""
            CREATE TABLE rivumi_hosts (
                id TEXT PRIMARY KEY,
                lease_until BIGINT NOT NULL);

            CREATE TABLE rivumi_owners (
                owner TEXT PRIMARY KEY,
                queued INTEGER NOT NULL,
                running INTEGER NOT NULL,
                served_at BIGINT NOT NULL);
            CREATE INDEX rivumi_owners_waiting ON rivumi_owners (running, served_at) WHERE queued > 0;

            CREATE TABLE rivumi_runs (
                seq {serial},
                id TEXT NOT NULL UNIQUE,
                owner TEXT NOT NULL,
                status TEXT NOT NULL,
                reason TEXT,
                version BIGINT NOT NULL,
                attempt INTEGER NOT NULL,
                host TEXT,
                cancel_requested INTEGER NOT NULL,
                heap_bytes BIGINT NOT NULL,
                last_event BIGINT NOT NULL,
                idempotency_key TEXT,
                request_digest TEXT,
                created_at BIGINT NOT NULL,
                started_at BIGINT,
                finished_at BIGINT,
                summary TEXT NOT NULL);
            CREATE INDEX rivumi_runs_by_owner ON rivumi_runs (owner, seq);
            CREATE INDEX rivumi_runs_by_status ON rivumi_runs (status, seq);
            CREATE INDEX rivumi_runs_by_owner_status ON rivumi_runs (owner, status, seq);
            CREATE INDEX rivumi_runs_queue ON rivumi_runs (owner, status, created_at, seq) WHERE status = 'queued';
            CREATE INDEX rivumi_runs_by_host ON rivumi_runs (host) WHERE host IS NOT NULL;
            CREATE INDEX rivumi_runs_by_age ON rivumi_runs (finished_at) WHERE finished_at IS NOT NULL;
            CREATE UNIQUE INDEX rivumi_runs_by_key ON rivumi_runs (owner, idempotency_key)
                WHERE idempotency_key IS NOT NULL;

            CREATE TABLE rivumi_labels (
                run_seq BIGINT NOT NULL,
                name TEXT NOT NULL,
                value TEXT NOT NULL,
                PRIMARY KEY (run_seq, name));
            CREATE INDEX rivumi_labels_by_value ON rivumi_labels (name, value, run_seq);

            CREATE TABLE rivumi_payloads (
                run_id TEXT NOT NULL,
                kind TEXT NOT NULL,
                part INTEGER NOT NULL,
                content {bytes} NOT NULL,
                PRIMARY KEY (run_id, kind, part));

            CREATE TABLE rivumi_events (
                run_id TEXT NOT NULL,
                seq BIGINT NOT NULL,
                content TEXT NOT NULL,
                PRIMARY KEY (run_id, seq));

            CREATE TABLE rivumi_capabilities (
                run_id TEXT PRIMARY KEY,
                attempt INTEGER NOT NULL,
                active_until BIGINT NOT NULL,
                max_requests INTEGER NOT NULL,
                max_tokens BIGINT NOT NULL,
                requests INTEGER NOT NULL,
                held_tokens BIGINT NOT NULL,
                input_tokens BIGINT NOT NULL,
                output_tokens BIGINT NOT NULL,
                exhausted INTEGER NOT NULL,
                provider_failure TEXT);

            CREATE TABLE rivumi_sandboxes (
                id TEXT PRIMARY KEY,
                role TEXT NOT NULL,
                run_id TEXT,
                environment TEXT NOT NULL,
                backend TEXT NOT NULL,
                host TEXT NOT NULL,
                created_at BIGINT NOT NULL,
                reap_attempts INTEGER NOT NULL,
                reap_after BIGINT NOT NULL)
            """, """
            ALTER TABLE rivumi_store ADD COLUMN content_bytes BIGINT NOT NULL DEFAULT 0;
            ALTER TABLE rivumi_store ADD COLUMN next_blob BIGINT NOT NULL DEFAULT 1;

            CREATE TABLE rivumi_blobs (
                id {id},
                owner TEXT NOT NULL,
                level INTEGER NOT NULL,
                digest {bytes},
                size BIGINT NOT NULL,
                refs BIGINT NOT NULL,
                used_at BIGINT NOT NULL);
            CREATE UNIQUE INDEX rivumi_blobs_by_digest ON rivumi_blobs (digest, owner, level);
            CREATE INDEX rivumi_blobs_unreferenced ON rivumi_blobs (used_at) WHERE refs = 0;

            CREATE TABLE rivumi_blob_parts (
                blob_id BIGINT NOT NULL,
                part INTEGER NOT NULL,
                bytes {bytes} NOT NULL,
                PRIMARY KEY (blob_id, part));
            {postgresql} ALTER TABLE rivumi_blob_parts ALTER COLUMN bytes SET STORAGE EXTERNAL;

            CREATE TABLE rivumi_holds (
                run_id TEXT NOT NULL,
                attempt INTEGER NOT NULL,
                blob_id BIGINT NOT NULL,
                PRIMARY KEY (run_id, attempt, blob_id));
            CREATE INDEX rivumi_holds_by_blob ON rivumi_holds (blob_id);

            CREATE TABLE rivumi_setup_outputs (
                owner TEXT NOT NULL,
                name TEXT NOT NULL,
                blob_id BIGINT NOT NULL,
                bytes BIGINT NOT NULL,
                used_at BIGINT NOT NULL,
                PRIMARY KEY (owner, name));
            CREATE INDEX rivumi_setup_outputs_by_use ON rivumi_setup_outputs (used_at, blob_id);

            CREATE TABLE rivumi_unconverted (
                seq {id},
                id TEXT NOT NULL,
                owner TEXT NOT NULL);
            INSERT INTO rivumi_unconverted SELECT seq, id, owner FROM rivumi_runs WHERE status IN ('queued', 'running')
            """, """
            ALTER TABLE rivumi_capabilities ADD COLUMN model TEXT;
            ALTER TABLE rivumi_capabilities ADD COLUMN turned_away INTEGER NOT NULL DEFAULT 0;
            ALTER TABLE rivumi_capabilities ADD COLUMN cached_input_tokens BIGINT NOT NULL DEFAULT 0;
            ALTER TABLE rivumi_capabilities ADD COLUMN cache_write_tokens BIGINT NOT NULL DEFAULT 0;
            ALTER TABLE rivumi_capabilities ADD COLUMN reasoning_tokens BIGINT NOT NULL DEFAULT 0;
            ALTER TABLE rivumi_capabilities ADD COLUMN max_cost TEXT;
            ALTER TABLE rivumi_capabilities ADD COLUMN held_cost TEXT NOT NULL DEFAULT '0';
            ALTER TABLE rivumi_capabilities ADD COLUMN cost TEXT
            """, """
            CREATE TABLE rivumi_transcripts (
                run_id TEXT NOT NULL,
                number BIGINT NOT NULL,
                id TEXT NOT NULL UNIQUE,
                attempt INTEGER NOT NULL,
                started_at BIGINT NOT NULL,
                millis BIGINT NOT NULL,
                path TEXT NOT NULL,
                status INTEGER NOT NULL,
                broken INTEGER NOT NULL,
                cut INTEGER NOT NULL,
                total_bytes BIGINT NOT NULL,
                is_last INTEGER NOT NULL,
                request_pieces TEXT NOT NULL,
                reply {bytes} NOT NULL,
                PRIMARY KEY (run_id, number));

            CREATE TABLE rivumi_transcript_pieces (
                run_id TEXT NOT NULL,
                number BIGINT NOT NULL,
                digest {bytes} NOT NULL,
                bytes {bytes} NOT NULL,
                PRIMARY KEY (run_id, number));
            CREATE UNIQUE INDEX rivumi_transcript_pieces_by_digest ON rivumi_transcript_pieces (run_id, digest)
            """, """
            ALTER TABLE rivumi_runs ADD COLUMN moves INTEGER NOT NULL DEFAULT 0;
            ALTER TABLE rivumi_runs ADD COLUMN false_starts INTEGER NOT NULL DEFAULT 0;
            ALTER TABLE rivumi_runs ADD COLUMN saved_attempt INTEGER NOT NULL DEFAULT 0
            """, """
            ALTER TABLE rivumi_sandboxes ADD COLUMN origin TEXT;
            ALTER TABLE rivumi_runs ADD COLUMN request_bytes BIGINT NOT NULL DEFAULT 0;
            ALTER TABLE rivumi_owners ADD COLUMN request_bytes BIGINT NOT NULL DEFAULT 0;
            CREATE TABLE rivumi_content_owners (
                owner TEXT PRIMARY KEY,
                bytes BIGINT NOT NULL);
            INSERT INTO rivumi_content_owners SELECT owner, sum(size + 256) FROM rivumi_blobs GROUP BY owner
            """, """
            CREATE TABLE rivumi_sandbox_keys (
                id TEXT PRIMARY KEY,
                used_at BIGINT NOT NULL,
                host TEXT,
                token TEXT,
                wanted_by TEXT,
                wanted_until BIGINT NOT NULL,
                loss TEXT);
            CREATE INDEX rivumi_sandbox_keys_by_host ON rivumi_sandbox_keys (host) WHERE host IS NOT NULL;
            CREATE INDEX rivumi_sandbox_keys_by_use ON rivumi_sandbox_keys (used_at)
            """);

    private Schema() {}

    /**
     * Brings the tables up to date in one transaction, of which only one host runs at a time.
     *
     * @return the store's id
     * @throws IllegalStateException if a newer release made them
     */
    static String migrate(Database database) {
        // Asked first without a lock, which a host that is converting requests may have nearly all the time.
        String upToDate = "SELECT id FROM rivumi_store WHERE schema_version = " + MIGRATIONS.size();
        return database.read(sql -> exists(sql) ? sql.first(upToDate, row -> row.text("id")) : Optional.<String>empty())
                .orElseGet(() -> applyMigrations(database));
    }

    private static String applyMigrations(Database database) {
        return database.write(sql -> {
            if (sql.isPostgres()) {
                sql.exists("SELECT pg_advisory_xact_lock(?)", ADVISORY_LOCK);
            }
            if (!exists(sql)) {
                sql.update("CREATE TABLE rivumi_store (id TEXT NOT NULL, schema_version INTEGER NOT NULL)");
                sql.update(
                        "INSERT INTO rivumi_store VALUES (?, 0)",
                        UUID.randomUUID().toString());
            }
            long version = sql.number("SELECT schema_version AS n FROM rivumi_store");
            if (version > MIGRATIONS.size()) {
                throw new IllegalStateException("The store has schema version " + version
                        + ", and this release of Rivumi knows only up to " + MIGRATIONS.size()
                        + ". Upgrade Rivumi, or use another store. Nothing was changed.");
            }
            for (int next = (int) version; next < MIGRATIONS.size(); next++) {
                for (String statement : MIGRATIONS.get(next).split(";", -1)) {
                    if (sql.isPostgres() || !statement.contains(ONLY_POSTGRESQL)) {
                        sql.update(statement.replace(ONLY_POSTGRESQL, ""));
                    }
                }
                sql.update("UPDATE rivumi_store SET schema_version = ?", next + 1);
            }
            return sql.first("SELECT id FROM rivumi_store", row -> row.text("id"))
                    .orElseThrow();
        });
    }

    static boolean exists(Sql sql) throws SQLException, IOException {
        return sql.exists(
                sql.isPostgres()
                        ? "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'rivumi_store'"
                        : "SELECT 1 FROM sqlite_schema WHERE name = 'rivumi_store'");
    }
}
