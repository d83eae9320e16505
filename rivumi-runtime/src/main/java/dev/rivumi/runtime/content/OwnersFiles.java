package dev.rivumi.runtime.content;

import dev.rivumi.core.tree.Digest;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.DatabaseException;
import dev.rivumi.runtime.threads.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Fetches the bytes of one owner's files, waiting up to {@code maxOutage} for a store that is down. */
record OwnersFiles(Database database, String owner, Duration maxOutage) {
    private static final Duration PAUSE = Duration.ofMillis(200);

    Map<Digest, byte[]> read(List<Digest> smallFiles) {
        return patiently(sql -> new BlobRows(sql, owner).read(Address.FILE, smallFiles));
    }

    Optional<byte[]> readPart(Digest file, int part) {
        return patiently(sql -> new BlobRows(sql, owner).readPart(file, part));
    }

    private <T> T patiently(Database.Work<T> query) {
        Deadline deadline = Deadline.after(maxOutage);
        while (true) {
            try {
                return database.read(query);
            } catch (DatabaseException e) {
                if (deadline.passed() || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }
}
