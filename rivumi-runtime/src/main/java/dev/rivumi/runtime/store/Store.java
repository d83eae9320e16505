package dev.rivumi.runtime.store;

import dev.rivumi.core.tree.Uploads;
import dev.rivumi.runtime.content.ContentLimits;
import dev.rivumi.runtime.content.ContentStore;
import dev.rivumi.runtime.keys.SandboxKeys;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.DatabaseException;
import dev.rivumi.runtime.sql.PostgresDatabase;
import dev.rivumi.runtime.sql.SqliteDatabase;
import dev.rivumi.runtime.store.payload.RequestConversion;
import dev.rivumi.runtime.transcript.TranscriptReader;
import dev.rivumi.runtime.transcript.TranscriptWriter;
import java.nio.file.Path;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All that hosts share. Thread-safe. Whatever touches the database may throw {@link DatabaseException}. A transaction
 * that waits for locks takes them in one order: the store, a run, its capability, its owner.
 */
public final class Store implements AutoCloseable {
    static final String FILE = "rivumi.db";

    private static final Logger LOG = LoggerFactory.getLogger(Store.class);

    private final Database database;
    private final ContentStore content;
    private final LostReplies lostReplies;
    private final TokenLedger ledger;
    private final UnstoredEndings unstored = new UnstoredEndings();
    private final String id;
    private final @Nullable Path folder;
    private final boolean temporary;

    private Store(Database database, ContentLimits limits, @Nullable Path folder, boolean temporary) {
        this.database = database;
        this.folder = folder;
        this.temporary = temporary;
        content = new ContentStore(database, limits);
        lostReplies = new LostReplies(database);
        ledger = new TokenLedger(database);
        try {
            id = Schema.migrate(database);
            new RequestConversion(database).finish();
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }

    public static Store inPostgres(DataSource source, ContentLimits limits) {
        return new Store(new PostgresDatabase(source), limits, null, false);
    }

    public static Store inFolder(Path folder, ContentLimits limits) {
        Path file = StoreFolder.prepare(folder);
        SqliteDatabase.openIfUnused(file).ifPresent(Store::tidyAlone);
        return new Store(SqliteDatabase.open(file, true), limits, folder.toAbsolutePath(), false);
    }

    public static Store temporary(ContentLimits limits) {
        Path folder = TemporaryStores.create();
        try {
            return new Store(SqliteDatabase.open(folder.resolve(FILE), false), limits, folder, true);
        } catch (RuntimeException e) {
            TemporaryStores.delete(folder);
            throw e;
        }
    }

    static Store open(Database database) {
        return new Store(database, ContentLimits.DEFAULTS, null, false);
    }

    /** Returns what tells this store's sandboxes from another application's. */
    public String id() {
        return id;
    }

    /** Returns what tells this store from a copy of it, which has the same id. */
    public String place() {
        return database.place();
    }

    /** Frees what room it can on a disk that is nearly full, or sets some aside on one that is not. */
    public void tendDisk(boolean nearlyFull) {
        database.tendDisk(nearlyFull);
    }

    public boolean isTemporary() {
        return temporary;
    }

    /** Returns the folder that it lives in, if any. Files put beside it last as long as it does. */
    public Optional<Path> folder() {
        return Optional.ofNullable(folder);
    }

    public RunSubmissions submissions() {
        return new RunSubmissions(database, content);
    }

    public Claims claims() {
        return new Claims(database, content);
    }

    public AttemptEndings endings() {
        return new AttemptEndings(lostReplies);
    }

    public UnstoredEndings unstored() {
        return unstored;
    }

    public LostReplies lostReplies() {
        return lostReplies;
    }

    public RunQueries queries() {
        return new RunQueries(database, unstored);
    }

    public FollowUps followUps() {
        return new FollowUps(database);
    }

    public StoredEvents events() {
        return new StoredEvents(database, unstored);
    }

    public TranscriptReader transcripts() {
        return new TranscriptReader(database);
    }

    public TranscriptWriter transcriptWriter(long maxBytesPerRun) {
        return new TranscriptWriter(database, maxBytesPerRun);
    }

    public TokenLedger capabilities() {
        return ledger;
    }

    public HostLeases hosts() {
        return new HostLeases(database);
    }

    public SandboxRecords sandboxes() {
        return new SandboxRecords(database);
    }

    public Retention retention() {
        return new Retention(database, content);
    }

    public SetupOutputs setupOutputs() {
        return new SetupOutputs(database, content);
    }

    public KeptTrees keptTrees() {
        return new KeptTrees(content);
    }

    public SavedTrees savedTrees() {
        return new SavedTrees(content);
    }

    public SandboxKeys sandboxKeys() {
        return new SandboxKeys(database, content);
    }

    public Uploads uploads() {
        return content;
    }

    /** Removes a temporary store, unless it still records a sandbox, which the next start must then destroy. */
    @Override
    public void close() {
        boolean remove;
        try (database) {
            remove = temporary && sandboxes().all().isEmpty();
        }
        if (remove && folder != null) {
            TemporaryStores.delete(folder);
        }
    }

    /** With no other process in the file, every host in it is dead, and its lease need not be waited out. */
    private static void tidyAlone(SqliteDatabase exclusive) {
        try (exclusive) {
            if (exclusive.read(Schema::exists)) {
                Schema.migrate(exclusive);
                exclusive.execute(sql -> sql.update("DELETE FROM rivumi_hosts"));
            }
            try {
                exclusive.makeShrinkable();
            } catch (DatabaseException e) {
                LOG.warn("The store's file cannot shrink until a start has rewritten it. {}", e.getMessage());
            }
        }
    }
}
