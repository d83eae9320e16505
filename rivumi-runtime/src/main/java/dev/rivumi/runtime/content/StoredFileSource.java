package dev.rivumi.runtime.content;

import dev.rivumi.core.tree.Digest;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.StoreRetries;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Fetches the bytes of one owner's files. */
record StoredFileSource(Database database, String owner) {
    /** A run is not failed in the middle of its files by an outage that its host's lease is likely to outlast. */
    private static final Duration MAX_OUTAGE = Duration.ofSeconds(30);

    Map<Digest, byte[]> read(List<Digest> smallFiles) {
        return patiently(sql -> new BlobRows(sql, owner).read(BlobAddress.FILE, smallFiles));
    }

    Optional<byte[]> readPart(Digest file, int part) {
        return patiently(sql -> new BlobRows(sql, owner).readPart(file, part));
    }

    private <T> T patiently(Database.Work<T> query) {
        return StoreRetries.quietlyFor(MAX_OUTAGE, () -> database.read(query));
    }
}
