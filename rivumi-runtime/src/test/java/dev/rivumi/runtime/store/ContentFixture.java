package dev.rivumi.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.core.internal.RepositoryLoader;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.content.ContentLimits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Two hosts on one database, and trees to give them. */
abstract class ContentFixture {
    static final String OWNER = "default";
    static final int MB = 1 << 20;

    @TempDir
    Path folder;

    TestDatabase database;
    Store store;
    Store other;

    abstract TestDatabase newDatabase() throws Exception;

    @BeforeEach
    void open() throws Exception {
        database = newDatabase();
        store = database.open();
        other = database.open();
        store.hosts().join("a", StoreContract.HOUR);
    }

    @AfterEach
    void close() {
        store.close();
        other.close();
        database.close();
    }

    void limit(long maxBytes, long maxSetupBytes) {
        store.close();
        store = database.open(new ContentLimits(maxBytes, maxBytes, maxSetupBytes));
    }

    static Content random(long seed, int size) {
        byte[] bytes = new byte[size];
        new Random(seed).nextBytes(bytes);
        return Content.of(bytes);
    }

    static Tree file(String path, long seed, int size) {
        return Tree.of(List.of(Entry.file(path, false, random(seed, size))));
    }

    static Tree files(long seed, int count, int size) {
        return Tree.of(IntStream.range(0, count)
                .mapToObj(i -> Entry.file("d" + i / 20 + "/f" + i, i % 7 == 0, random(seed << 32 | i, size)))
                .toList());
    }

    static RunRequest request(Tree files) {
        return StoreContract.VALIDATOR
                .request("Fix it.")
                .loaded(new RepositoryLoader.Loaded(files, Tree.EMPTY, List.of()))
                .build();
    }

    String submit(Tree files) {
        return submit(store, OWNER, files);
    }

    static String submit(Store host, String owner, Tree files) {
        return host.submissions()
                .add(
                        UUID.randomUUID().toString(),
                        request(files),
                        SubmitOptions.defaults().withOwner(owner),
                        StoreContract.ROOMY)
                .runId();
    }

    Claim claim() {
        return store.claims().next("a", 100, Long.MAX_VALUE).orElseThrow();
    }

    void finish(Claim claim) {
        finish(claim, RunReason.AGENT_FAILED);
    }

    void finish(Claim claim, RunReason reason) {
        store.endings()
                .finish(claim, RunResult.builder(claim.runId()).reason(reason).build(), List.of(), 2);
    }

    /** Claims the next run, reads every byte of it on a host that has cached none, and ends it. */
    void assertNextRunHas(Tree expected) {
        Claim claim = claim();
        try (Store fresh = database.open()) {
            assertReadsAs(fresh.claims().request(claim, StoreContract.VALIDATOR).tree(), expected);
        }
        finish(claim);
    }

    static void assertReadsAs(Tree stored, Tree expected) {
        assertThat(stored).isEqualTo(expected);
        assertThat(stored.entries())
                .allMatch(entry -> Digest.of(entry.content().toBytes())
                        .equals(entry.content().digest()));
    }

    void collect() {
        other.retention().deleteOlderThan(Duration.ZERO);
    }

    void letTimePass(Duration time) {
        for (String table : List.of("blobs", "setup_outputs")) {
            database.update("UPDATE rivumi_" + table + " SET used_at = used_at - " + time.toMillis());
        }
    }

    long usedBytes() {
        return database.number("SELECT content_bytes FROM rivumi_store");
    }

    long count(String table) {
        return database.number("SELECT count(*) FROM rivumi_" + table);
    }

    void assertNothingIsLeft() {
        assertThat(List.of(count("blobs"), count("blob_parts"), count("holds"), count("setup_outputs"), usedBytes()))
                .containsOnly(0L);
    }
}
