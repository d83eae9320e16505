package dev.rivumi.runtime.store;

import dev.rivumi.runtime.sql.Database;
import java.time.Duration;
import java.util.Set;

/**
 * The leases of hosts, on the database's clock. A host lives for as long as its row does. A deleted row never comes
 * back: its host starts again under a new id.
 */
public record HostLeases(Database database) {

    public void join(String host, Duration lease) {
        database.execute(sql -> sql.update("INSERT INTO rivumi_hosts VALUES (?, {now} + ?)", host, lease.toMillis()));
    }

    /** Returns false if the host has been declared dead. */
    public boolean renew(String host, Duration lease) {
        return database.write(sql ->
                sql.update("UPDATE rivumi_hosts SET lease_until = {now} + ? WHERE id = ?", lease.toMillis(), host) > 0);
    }

    public void leave(String host) {
        database.execute(sql -> {
            sql.update("UPDATE rivumi_sandboxes SET origin = NULL WHERE host = ?", host);
            sql.update("DELETE FROM rivumi_hosts WHERE id = ?", host);
        });
    }

    /** Returns the database's time. */
    public long now() {
        return database.read(sql -> sql.number("SELECT {now} AS n"));
    }

    /** Declares dead every host whose lease ran out before this time, and has not been renewed since. */
    public void expire(long before) {
        String expired = "SELECT id FROM rivumi_hosts WHERE lease_until < ?";
        if (database.read(sql -> sql.exists(expired, before))) {
            database.execute(
                    sql -> sql.update("DELETE FROM rivumi_hosts WHERE id IN (" + expired + " {skip locked})", before));
        }
    }

    public Set<String> alive() {
        return Set.copyOf(database.read(sql -> sql.list("SELECT id FROM rivumi_hosts", row -> row.text("id"))));
    }
}
