package dev.rivumi.runtime.content;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.core.tree.Uploads;
import dev.rivumi.runtime.sql.Database;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The way to a database's content. Thread-safe. Whatever touches the database may throw {@link DatabaseException}. */
public final class ContentStore implements Uploads {
    /** Long enough that tomorrow's run on the same repository stores only what has changed. */
    private static final Duration MAX_UNUSED = Duration.ofHours(24);

    /** A file that a stored tree has is renewed only this often, so that a repeated look-up writes nothing. */
    private static final Duration RENEWAL_PERIOD = Duration.ofMinutes(1);

    private final Database database;
    private final ContentLimits limits;
    private final NamedTrees named;
    private final BlobCollector collector;
    private final StoredTreeReader reader;

    public ContentStore(Database database, ContentLimits limits) {
        this.database = database;
        this.limits = limits;
        named = new NamedTrees(database, limits.maxSetupBytes());
        collector = new BlobCollector(database, limits, named);
        reader = new StoredTreeReader(database);
    }

    /**
     * Stores trees, then does work in a transaction that has the store's lock and all of them, so that it can {@linkplain
     * TreeHolds hold} them.
     *
     * @throws RequestRefusedException if there is no room, or a file cannot be read as its digest says
     */
    public <T> T store(String owner, Collection<BlobNode> roots, Database.Work<T> work) {
        return new BlobWriter(database, owner, limits, collector).store(roots, "{now}", work);
    }

    /** Returns a tree that the caller holds. */
    public Tree read(String owner, BlobAddress root) {
        return reader.read(owner, root);
    }

    /** Returns the tree that a run or a key holds under a number which has only one. */
    public Optional<Tree> findHeld(String owner, String holder, int number) {
        return database.read(sql -> TreeHolds.find(sql, holder, number)).map(root -> read(owner, root));
    }

    public NamedTrees named() {
        return named;
    }

    @Override
    public Map<Digest, Content> find(String owner, Collection<Digest> digests) {
        Map<Digest, Content> found = new HashMap<>();
        for (List<Digest> some : Batches.ofSize(Batches.ROWS, List.copyOf(digests))) {
            findAndRenew(owner, some).forEach(content -> found.put(content.digest(), content));
        }
        if (digests.contains(Content.EMPTY.digest())) {
            found.put(Content.EMPTY.digest(), Content.EMPTY);
        }
        return found;
    }

    @Override
    public void add(String owner, Collection<Content> contents) {
        BlobWriter writer = new BlobWriter(database, owner, limits, collector);
        List<BlobNode> files = contents.stream()
                .filter(content -> content.size() > 0)
                .map(BlobNode::of)
                .toList();
        // They stay pinned, or the end of a large upload would make room by taking its beginning.
        Batches.ofSize(Batches.ROWS, files).forEach(some -> writer.store(some, BlobRows.PINNED, sql -> true));
    }

    /** Deletes what has gone unused for its time. Stops early if this thread is interrupted. */
    public void collect(Duration retention) {
        named.dropUnusedFor(retention);
        named.trim();
        collector.deleteUnusedFor(retention.compareTo(MAX_UNUSED) < 0 ? retention : MAX_UNUSED);
    }

    private List<Content> findAndRenew(String owner, List<Digest> digests) {
        record Found(BlobAddress address, long size, boolean due) {}
        List<Found> found = database.read(sql -> sql.list(
                "SELECT level, digest, size, refs, {now} - used_at AS unused FROM rivumi_blobs WHERE "
                        + new BlobRows(sql, owner).condition(BlobAddress.FILE, digests),
                row -> new Found(
                        BlobAddress.of(row),
                        row.number("size"),
                        row.number("unused") > (row.flag("refs") ? RENEWAL_PERIOD.toMillis() : 0)),
                owner));
        List<BlobAddress> due =
                found.stream().filter(Found::due).map(Found::address).toList();
        if (!due.isEmpty()) {
            database.execute(sql -> {
                BlobRows.lock(sql);
                new BlobRows(sql, owner).update("used_at = {now}", due);
            });
        }
        Map<Digest, Long> sizes = new HashMap<>();
        found.forEach(file -> sizes.put(file.address().digest(), file.size()));
        // In the order asked for, which is likely to be that of their paths.
        ReadAhead neighbours = reader.readAhead(owner);
        List<Content> contents = new ArrayList<>();
        for (Digest digest : digests) {
            Optional.ofNullable(sizes.get(digest)).ifPresent(size -> contents.add(neighbours.content(digest, size)));
        }
        return contents;
    }
}
