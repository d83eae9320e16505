package dev.rivumi.runtime.store;

import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import dev.rivumi.runtime.content.ContentStore;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.DatabaseException;
import dev.rivumi.runtime.sql.Sql;
import dev.rivumi.runtime.store.payload.RequestCodec;
import dev.rivumi.runtime.store.payload.StoredRequest;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The way out of the queue. The owner with the fewest running runs goes next, and among equals the longest unserved. */
public record Claims(Database database, ContentStore content) {
    private static final String NEXT_OWNER =
            "SELECT owner FROM rivumi_owners WHERE queued > 0 AND running < ? ORDER BY running, served_at LIMIT 1";

    /** Only the queue's index has this order. Given seq alone, PostgreSQL walks the primary key past every ended run. */
    private static final String NEXT_RUN = "SELECT " + Claim.COLUMNS + " FROM rivumi_runs"
            + " WHERE owner = ? AND status = 'queued' ORDER BY created_at, seq LIMIT 1 {skip locked}";

    /**
     * Claims the next run, unless it needs more heap than is free. Smaller runs do not overtake it, or it might wait
     * for ever.
     */
    public Optional<Claim> next(String host, int maxPerOwner, long freeHeapBytes) {
        if (!database.read(sql -> sql.exists(NEXT_OWNER, maxPerOwner))) {
            return Optional.empty();
        }
        return database.write(sql -> claim(sql, host, maxPerOwner, freeHeapBytes));
    }

    /** Returns the request, whose files stream from the store until the run ends. */
    public RunRequest request(Claim claim, RequestValidator validator) {
        return RequestCodec.decode(StoredRequest.read(database, content, claim.runId(), claim.owner()), validator);
    }

    /** Returns whether the store takes the smallest write to a run, which changes nothing. */
    public boolean takesWrites(Claim claim) {
        try {
            database.execute(sql -> sql.update("UPDATE rivumi_runs SET version = version WHERE id = ?", claim.runId()));
            return true;
        } catch (DatabaseException e) {
            return false;
        }
    }

    public List<Claim> heldBy(String host) {
        return select("host = ?", host);
    }

    /** Returns running runs whose host is dead. */
    public List<Claim> lost() {
        return select("status = 'running' AND host NOT IN (SELECT id FROM rivumi_hosts) LIMIT 1000");
    }

    private List<Claim> select(String condition, Object... values) {
        return database.read(
                sql -> sql.list("SELECT " + Claim.COLUMNS + " FROM rivumi_runs WHERE " + condition, Claim::of, values));
    }

    private static Optional<Claim> claim(Sql sql, String host, int maxPerOwner, long freeHeapBytes)
            throws SQLException, IOException {
        Optional<String> owner = sql.first(NEXT_OWNER + " {skip locked}", row -> row.text("owner"), maxPerOwner);
        if (owner.isEmpty() || !sql.exists("SELECT 1 FROM rivumi_hosts WHERE id = ?", host)) {
            return Optional.empty();
        }
        Optional<Claim> queued = sql.first(NEXT_RUN, Claim::of, owner.get());
        if (queued.isEmpty() || queued.get().heapBytes() > freeHeapBytes) {
            return Optional.empty();
        }
        sql.update(
                "UPDATE rivumi_owners SET queued = queued - 1, running = running + 1, served_at = {now} WHERE owner = ?",
                owner.get());
        return sql.first(
                "UPDATE rivumi_runs SET status = 'running', host = ?, version = version + 1, started_at = {now}"
                        + " WHERE id = ? RETURNING " + Claim.COLUMNS,
                Claim::of,
                host,
                queued.get().runId());
    }
}
