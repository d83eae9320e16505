package dev.rivumi.runtime.store.payload;

import dev.rivumi.core.tree.Spool;
import dev.rivumi.runtime.content.ContentLimits;
import dev.rivumi.runtime.content.ContentStore;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.DatabaseException;
import dev.rivumi.runtime.sql.PartsInputStream;
import dev.rivumi.runtime.sql.Sql;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves the files of requests in the {@linkplain FirstRequestFormat first format} into the content store. Each request
 * is replaced in one transaction, once all its files are there, so any number of hosts may do this, and be killed.
 */
public final class RequestConversion {
    private static final Logger LOG = LoggerFactory.getLogger(RequestConversion.class);
    private static final int RUNS_PER_QUERY = 100;

    private record Run(long seq, String id, String owner) {}

    private final Database database;
    private final ContentStore content;

    public RequestConversion(Database database) {
        this.database = database;
        // These runs were accepted, so no bound may turn them away now.
        content = new ContentStore(database, ContentLimits.NONE);
    }

    /** Converts those that are left, and returns once there is none. */
    public void finish() {
        for (List<Run> runs = next(); !runs.isEmpty(); runs = next()) {
            LOG.info(
                    "Upgrading the store: converting the requests of unfinished runs from number {}.",
                    runs.get(0).seq());
            // Hosts that start together then seldom work on the same one.
            List<Run> shuffled = new ArrayList<>(runs);
            Collections.shuffle(shuffled);
            try {
                shuffled.forEach(this::convert);
            } catch (DatabaseException e) {
                // Another host's conversion may have kept SQLite locked. That is no failure while the work goes on.
                if (runs.equals(next())) {
                    throw e;
                }
            }
        }
    }

    private List<Run> next() {
        return database.read(sql -> sql.list(
                "SELECT seq, id, owner FROM rivumi_unconverted ORDER BY seq LIMIT " + RUNS_PER_QUERY,
                row -> new Run(row.number("seq"), row.text("id"), row.text("owner"))));
    }

    private void convert(Run run) {
        Optional<StoredRequest> request = read(run);
        content.store(run.owner(), request.map(StoredRequest::roots).orElse(List.of()), sql -> {
            boolean ours = sql.update("DELETE FROM rivumi_unconverted WHERE seq = ?", run.seq()) == 1;
            if (ours && request.isPresent()) {
                replace(sql, run, request.get());
            }
            return ours;
        });
    }

    private static void replace(Sql sql, Run run, StoredRequest request) throws SQLException, IOException {
        String reweigh = "UPDATE rivumi_runs SET heap_bytes = ? WHERE seq = ? AND finished_at IS NULL";
        if (sql.update(reweigh, request.heapBytes(), run.seq()) == 1) {
            RunPayload.REQUEST.delete(sql, run.id());
            request.insert(sql, run.id(), run.owner());
        }
    }

    /** Returns nothing if another host was quicker, or if it is damaged, which fails that run and not the start. */
    private Optional<StoredRequest> read(Run run) {
        try (Spool spool = new Spool();
                DataInputStream in = new DataInputStream(new PartsInputStream(
                        part -> database.read(sql -> RunPayload.REQUEST.part(sql, run.id(), part))))) {
            return in.read() == FirstRequestFormat.VERSION
                    ? Optional.of(FirstRequestFormat.read(in, spool))
                    : Optional.empty();
        } catch (EOFException | IllegalArgumentException cutShort) {
            return Optional.empty();
        } catch (IOException e) {
            throw new IllegalStateException("Cannot upgrade the store: " + e.getMessage() + ". Nothing was lost.", e);
        }
    }
}
