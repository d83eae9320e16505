package dev.rivumi.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.core.internal.RepositoryLoader;
import dev.rivumi.core.tree.Change;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunQuery;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.content.BlobNode;
import dev.rivumi.runtime.content.ContentLimits;
import dev.rivumi.runtime.content.ContentStore;
import dev.rivumi.runtime.kept.KeptFiles;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.store.RunSubmissions.Bounds;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the store promises of content, on every engine. */
abstract class ContentContract extends ContentFixture {
    private static final Duration MONTH = Duration.ofDays(30);
    private static final Duration PIN = Duration.ofMinutes(10);

    @Test
    void filesOfEverySizeComeBackWithTheRepositoryAndTheWarnings() {
        Tree files = files(1, 1_500, 700).plus(file("twin", 1L << 32, 700));
        for (int size : List.of(0, 1, MB / 4, MB / 4 + 1, 4 * MB, 4 * MB + 1, 8 * MB)) {
            files = files.plus(file("size" + size, size, size));
        }
        Tree repository = file("HEAD", 5, 40);
        RunRequest request = StoreContract.VALIDATOR
                .request("x")
                .loaded(new RepositoryLoader.Loaded(files, repository, List.of("Left out 😀.")))
                .build();
        store.submissions().add("r", request, SubmitOptions.defaults(), StoreContract.ROOMY);
        collect();
        Claim claim = claim();

        RunRequest read = other.claims().request(claim, StoreContract.VALIDATOR);

        assertReadsAs(read.tree(), files);
        assertReadsAs(read.repository(), repository);
        assertThat(read.warnings()).containsExactly("Left out 😀.");
        assertThat(claim.heapBytes()).as("entries count, and bytes do not").isBetween(512L * 1_500, (long) MB);
        finish(claim);
        collect();
        assertNothingIsLeft();
    }

    @Test
    void aResubmissionStoresOnlyItsEditInOneCommit() {
        Tree before = files(1, 3_000, 50);
        Entry old = before.entries().get(1_234);
        Tree after = before.with(List.of(new Change(old, Entry.file(old.path(), false, random(9, 50)))));
        InterceptedDatabase watched = new InterceptedDatabase(database.raw());
        try (Store host = Store.open(watched)) {
            String first = submit(host, OWNER, before);
            long blobs = count("blobs");
            int writes = watched.writes();

            submit(host, OWNER, after);

            assertThat(count("blobs") - blobs)
                    .as("the file, its page and the root")
                    .isEqualTo(3);
            assertThat(watched.writes() - writes).isOne();
            store.endings().cancel(first);
            collect();
            assertThat(count("blobs")).isEqualTo(blobs);
            assertNextRunHas(after);
        }
    }

    @Test
    void keptFilesLastAsLongAsTheirRunAndAnyHostReadsThem() {
        Tree reports = files(1, 3, 100);
        String id = submit(file("a", 2, 100));
        Claim lost = claim();
        store.keptTrees().put(lost, file("lost", 3, 100));
        finish(lost, RunReason.HOST_LOST);
        store.keptTrees().put(lost, file("late", 4, 100));
        Claim claim = claim();
        store.keptTrees().put(claim, reports);
        RunResult result = RunResult.builder(id)
                .reason(RunReason.VERIFIED)
                .keptFiles(new KeptFiles(reports, List.of()).listing())
                .build();
        store.endings().finish(claim, result, List.of(), 2);
        try (Database raw = database.raw()) {
            new ContentStore(raw, ContentLimits.DEFAULTS).collect(Duration.ZERO);
        }

        assertThat(count("holds")).isOne();
        assertReadsAs(other.keptTrees().find(id, OWNER).orElseThrow(), reports);

        store.retention().deleteOlderThan(Duration.ofSeconds(-1));

        assertThat(other.keptTrees().find(id, OWNER)).isEmpty();
        assertThat(count("blobs")).isZero();
    }

    @Test
    void ownersShareNothing() {
        Tree files = file("a", 1, 100);
        List<Digest> digests = List.of(files.entries().get(0).content().digest());
        String alices = submit(store, "alice", files);

        assertThat(other.uploads().find("alice", digests)).hasSize(1);
        assertThat(other.uploads().find("bob", digests)).isEmpty();

        submit(store, "bob", files);
        store.endings().cancel(alices);
        collect();

        assertThat(other.uploads().find("alice", digests)).isEmpty();
        assertNextRunHas(files);
    }

    @Test
    void aFileWithThePagesBytesIsNotTakenForIt() {
        Tree files = file("a", 1, 100);
        Content lookalike = Content.of(files.pages().get(0).encode());
        store.uploads().add(OWNER, List.of(lookalike));

        submit(files);

        assertNextRunHas(files);
    }

    @Test
    void contentThatDoesNotMatchItsDigestIsNeverFound() {
        for (int size : List.of(100, 5 * MB)) {
            Content real = random(1, size);
            for (Content bytes : List.of(random(2, size), random(1, size - 1), random(1, size + 1))) {
                Content wrong = new Content(real.digest(), size) {
                    @Override
                    public InputStream open() throws IOException {
                        return bytes.open();
                    }
                };

                assertThatThrownBy(() -> store.uploads().add(OWNER, List.of(wrong)))
                        .hasMessageContaining("does not match its digest");
                assertThat(store.uploads().find(OWNER, List.of(real.digest()))).isEmpty();
            }
        }
        collect();
        assertNothingIsLeft();
    }

    @Test
    void aRefusedOrRepeatedSubmissionStoresNothing() {
        SubmitOptions keyed = SubmitOptions.defaults().withIdempotencyKey("k");
        RunRequest request = request(file("a", 1, 100));
        store.submissions().add("r", request, keyed, StoreContract.ROOMY);
        store.endings().cancel("r");
        other.retention().deleteOlderThan(MONTH);
        letTimePass(Duration.ofDays(1));
        other.retention().deleteOlderThan(MONTH);
        submit(Tree.EMPTY);
        RunRequest another = request(file("a", 2, 100));

        assertThat(store.submissions()
                        .add("s", request, keyed, StoreContract.ROOMY)
                        .runId())
                .isEqualTo("r");
        assertThatThrownBy(() -> store.submissions().add("s", another, keyed, StoreContract.ROOMY))
                .hasMessageContaining("idempotency_conflict");
        assertThatThrownBy(() -> store.submissions()
                        .add("s", another, SubmitOptions.defaults(), new Bounds(1, 1, Long.MAX_VALUE)))
                .hasMessageContaining("queue_full");
        assertNothingIsLeft();
    }

    @Test
    void unneededContentStaysForADayAndALookUpRenewsIt() {
        Tree files = files(1, 300, 10);
        Content wanted = files.entries().get(0).content();
        store.endings().cancel(submit(files));
        long used = usedBytes();

        letTimePass(Duration.ofHours(23));
        other.retention().deleteOlderThan(MONTH);
        assertThat(usedBytes()).isEqualTo(used);

        Content found = store.uploads().find(OWNER, List.of(wanted.digest())).get(wanted.digest());
        letTimePass(Duration.ofHours(1));
        other.retention().deleteOlderThan(MONTH);
        assertThat(count("blobs")).isOne();
        assertThat(found.toBytes()).isEqualTo(wanted.toBytes());
    }

    @Test
    void anUploadServesASubmissionUntilItIsCollected() {
        Content uploaded = random(1, 100);
        store.uploads().add(OWNER, List.of(uploaded, uploaded, Content.EMPTY));
        collect();
        Map<Digest, Content> found = other.uploads().find(OWNER, List.of(uploaded.digest(), Content.EMPTY.digest()));
        assertThat(found.values()).containsExactlyInAnyOrder(uploaded, Content.EMPTY);
        Tree files = Tree.of(List.of(Entry.file("a", false, found.get(uploaded.digest()))));
        submit(files);
        assertNextRunHas(files);

        collect();

        assertThatThrownBy(() -> submit(files)).hasMessageContaining(RequestProblem.CONTENT_MISSING);
        assertNothingIsLeft();
    }

    @Test
    void theOldestUnneededContentMakesRoomAndThenTheStoreRefuses() {
        limit(10 * MB, 10 * MB);
        Tree oldest = file("a", 1, 3 * MB);
        Tree newer = file("a", 2, 3 * MB);
        store.endings().cancel(submit(oldest));
        letTimePass(Duration.ofSeconds(1));
        store.endings().cancel(submit(newer));
        Tree needed = file("a", 3, 6 * MB);

        submit(needed);

        assertThat(List.of(has(oldest), has(newer))).containsExactly(false, true);
        assertThatThrownBy(() -> submit(file("a", 4, 11 * MB))).hasMessageContainingAll("queue_full", "whole store");
        assertThat(has(newer)).as("nothing goes for what can never fit").isTrue();
        assertThatThrownBy(() -> submit(file("a", 4, 5 * MB))).hasMessageContainingAll("queue_full", "maxContentBytes");
        submit(needed);
        assertNextRunHas(needed);
    }

    @Test
    void makingRoomSparesWhatTheSubmissionReuses() {
        limit(10 * MB, 10 * MB);
        Tree reused = file("a", 1, 3 * MB);
        store.endings().cancel(submit(reused));
        letTimePass(Duration.ofSeconds(1));
        store.endings().cancel(submit(file("a", 2, 3 * MB)));
        Digest digest = reused.entries().get(0).content().digest();
        Content onlyInTheStore = store.uploads().find(OWNER, List.of(digest)).get(digest);
        database.update("UPDATE rivumi_blobs SET used_at = 0 WHERE level = 0");
        Tree files = Tree.of(List.of(Entry.file("b", false, onlyInTheStore))).plus(file("c", 3, 6 * MB));

        submit(files);

        assertNextRunHas(files);
    }

    @Test
    void concurrentSubmissionsNeverPassTheBound() throws Exception {
        limit(12 * MB, MB);
        submit(files(9, 3, MB));

        List<Boolean> accepted = StoreContract.atOnce(6, i -> {
            try {
                submit(files(i, 5, MB));
                return true;
            } catch (RequestRefusedException e) {
                assertThat(e.code()).isEqualTo(RequestProblem.QUEUE_FULL);
                return false;
            } finally {
                assertThat(database.number("SELECT sum(length(bytes)) FROM rivumi_blob_parts"))
                        .isLessThan(12 * MB);
            }
        });

        assertThat(accepted).filteredOn(each -> each).hasSizeLessThan(2);
        collect();
        assertThat(usedBytes() / MB).as("the refused left nothing").isEqualTo(accepted.contains(true) ? 8 : 3);
    }

    @Test
    void twinsThatRaceStoreOneCopy() throws Exception {
        Tree files = files(1, 1_200, 10).plus(file("z", 2, 5 * MB));

        StoreContract.atOnce(3, i -> submit(i == 0 ? store : other, OWNER, files));

        collect();
        assertThat(usedBytes() / MB).isEqualTo(5);
        IntStream.range(0, 3).forEach(i -> assertNextRunHas(files));
        collect();
        assertNothingIsLeft();
    }

    @Test
    void aCollectionAtAnyMomentOfASubmissionLeavesTheRunItsFiles() {
        Tree shared = files(1, 200, 10);
        for (Tree files : List.of(shared, shared.plus(file("y", 2, 10)), shared.plus(file("z", 2, 4 * MB + 1)))) {
            atEveryMoment(
                    () -> store.endings().cancel(submit(shared)),
                    host -> submit(host, OWNER, files),
                    () -> {
                        letTimePass(PIN);
                        collect();
                    },
                    () -> assertNextRunHas(files));
        }
    }

    @Test
    void aSubmissionAtAnyMomentOfACollectionLeavesTheRunItsFiles() {
        Tree files = files(1, 200, 10).plus(file("z", 2, 4 * MB + 1));
        atEveryMoment(
                () -> store.endings().cancel(submit(files)),
                host -> host.retention().deleteOlderThan(Duration.ZERO),
                () -> submit(files),
                () -> assertNextRunHas(files));
    }

    @Test
    void aCollectionAtAnyMomentOfAnUploadLeavesIt() {
        Tree files = files(1, 2, 10);
        List<Content> contents = files.entries().stream().map(Entry::content).toList();
        atEveryMoment(
                () -> store.endings().cancel(submit(files(1, 1, 10))),
                host -> host.uploads().add(OWNER, contents),
                this::collect,
                () -> assertThat(has(files)).isTrue());
    }

    @Test
    void aHostThatDiesAtAnyMomentLeavesNoGarbageForEver() {
        Tree files = files(1, 200, 10).plus(file("z", 2, 4 * MB + 1));
        atEveryMoment(
                () -> {},
                host -> {
                    try {
                        host.submissions().add("r", request(files), SubmitOptions.defaults(), StoreContract.ROOMY);
                        store.endings().cancel("r");
                        host.retention().deleteOlderThan(Duration.ZERO);
                    } catch (CancellationException died) {
                        assertThat(count("holds")).isZero();
                    }
                },
                () -> {
                    throw new CancellationException();
                },
                () -> {
                    submit(files);
                    assertNextRunHas(files);
                });
    }

    @Test
    void aHostKilledInALargeFileLeavesNoRunAndNoGarbage() throws Exception {
        DoomedWriter.killIn(7, database, folder);

        assertThat(count("runs")).isZero();
        assertThat(database.number("SELECT size FROM rivumi_blobs WHERE digest IS NULL"))
                .isPositive();
        letTimePass(PIN);
        collect();
        assertNothingIsLeft();
    }

    @Test
    void aSetUpsOutputIsSharedByHostsAndNotByOwners() {
        Tree output = files(1, 300, 10)
                .plus(Tree.of(List.of(
                        Entry.folder("empty", 0700),
                        Entry.link("python", "/usr/bin/../\n"),
                        Entry.file("secret", 0400, random(1, 1)))));
        Claim first = running(OWNER);
        assertThat(store.setupOutputs().find(first, "k")).isEmpty();
        store.setupOutputs().keep(first, "k", file("replaced", 2, 1));
        store.setupOutputs().keep(first, "k", output);
        store.setupOutputs().keep(first, "nothing", Tree.EMPTY);
        finish(first);
        Claim second = running(OWNER);

        Tree found = other.setupOutputs().find(second, "k").orElseThrow();

        assertReadsAs(found, output);
        assertThat(other.setupOutputs().find(second, "k")).containsSame(found);
        assertThat(other.setupOutputs().find(second, "nothing")).contains(Tree.EMPTY);
        assertThat(other.setupOutputs().find(running("bob"), "k")).isEmpty();
        assertThat(other.setupOutputs().find(first, "k")).as("a stale claim").isEmpty();
        finish(second);
        collect();
        assertNothingIsLeft();
    }

    @Test
    void aTreeWithMorePagesThanOneIndexHoldsComesBack() {
        Tree output = Tree.of(IntStream.range(0, 80_000)
                .mapToObj(i -> Entry.folder("d" + i, 0755))
                .toList());
        assertThat(BlobNode.of(output).address().level()).isEqualTo(3);
        Claim claim = running(OWNER);

        store.setupOutputs().keep(claim, "k", output);

        assertThat(other.setupOutputs().find(claim, "k").orElseThrow().digest()).isEqualTo(output.digest());
    }

    @Test
    void theLeastRecentlyUsedOutputGoesButStaysReadableUntilItsAttemptEnds() {
        limit(10 * MB, 250);
        Claim claim = running(OWNER);
        SetupOutputs outputs = store.setupOutputs();
        outputs.keep(claim, "used", file("a", 1, 100));
        outputs.keep(claim, "unused", file("a", 2, 100));
        Tree held = outputs.find(claim, "unused").orElseThrow();
        letTimePass(Duration.ofSeconds(1));
        outputs.find(claim, "used");

        outputs.keep(claim, "new", file("a", 3, 100));
        outputs.keep(claim, "too large", file("a", 4, 251));

        assertThat(Stream.of("used", "unused", "new", "too large")
                        .filter(key -> outputs.find(claim, key).isPresent()))
                .containsExactly("used", "new");
        collect();
        assertReadsAs(held, file("a", 2, 100));
        finish(claim, RunReason.HOST_LOST);
        outputs.keep(claim, "late", file("a", 5, 100));
        collect();
        assertNothingIsLeft();
    }

    @Test
    void outputsGiveWayToRequestsUnlessTheyAreInUse() {
        limit(3 * MB, 3 * MB);
        Claim claim = running(OWNER);
        store.setupOutputs().keep(claim, "k", file("a", 1, 2 * MB));
        Tree files = file("a", 2, 2 * MB);

        assertThatThrownBy(() -> store.setupOutputs().keep(claim, "another", files))
                .hasMessageContaining("queue_full");
        assertThatThrownBy(() -> submit(files)).hasMessageContaining("queue_full");
        assertThat(count("setup_outputs")).isOne();

        finish(claim);
        submit(files);

        assertThat(count("setup_outputs")).isZero();
    }

    @Test
    void aCollectionAtAnyMomentOfALookUpGivesAWholeOutputOrNone() {
        Tree output = files(1, 200, 10);
        List<Boolean> hits = new ArrayList<>();
        atEveryMoment(
                () -> {
                    Claim earlier = running(OWNER);
                    store.setupOutputs().keep(earlier, "k", output);
                    finish(earlier);
                },
                host -> {
                    Claim claim = running(OWNER);
                    Optional<Tree> found = host.setupOutputs().find(claim, "k");
                    found.ifPresent(tree -> assertReadsAs(tree, output));
                    hits.add(found.isPresent());
                    finish(claim);
                },
                this::collect,
                () -> {});
        assertThat(hits).contains(true, false);
    }

    /** Repeats some work, each time with the interference before a later one of its calls to the database. */
    private void atEveryMoment(Runnable setUp, Consumer<Store> work, Runnable interference, Runnable check) {
        for (int moment = 0; ; moment++) {
            InterceptedDatabase intercepted = new InterceptedDatabase(database.raw());
            try (Store host = Store.open(intercepted)) {
                setUp.run();
                AtomicBoolean interfered = intercepted.beforeCall(moment, interference);
                work.accept(host);
                if (interfered.get()) {
                    collect();
                    check.run();
                }
                other.queries()
                        .list(RunQuery.all())
                        .runs()
                        .forEach(run -> other.endings().cancel(run.runId()));
                letTimePass(PIN);
                collect();
                assertNothingIsLeft();
                if (!interfered.get()) {
                    assertThat(moment).isPositive();
                    return;
                }
            }
        }
    }

    private Claim running(String owner) {
        submit(store, owner, Tree.EMPTY);
        return claim();
    }

    private boolean has(Tree files) {
        return files.entries().stream()
                .allMatch(entry -> database.number("SELECT count(*) FROM rivumi_blobs WHERE digest = "
                                + database.literal(entry.content().digest().toString()))
                        > 0);
    }
}
