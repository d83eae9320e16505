package dev.rivumi.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.core.tree.Tree;
import dev.rivumi.runtime.keys.KeyHold;
import dev.rivumi.runtime.keys.SandboxKeys;
import dev.rivumi.runtime.store.Store;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.testkit.ManualClock;
import dev.rivumi.testkit.sandbox.FakeProgram;
import dev.rivumi.testkit.sandbox.FakeProvider;
import dev.rivumi.testkit.sandbox.ProviderFault;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class KeyedSandboxTest extends SharedStoreFixture {
    private static final SandboxOptions CHAT = SandboxOptions.defaults().withKey("chat '1'; \0 😀");

    @Test
    void openingsOnOneHostShareASandboxThatClosingSavesAndLeavesRunning() {
        Rivumi rivumi = start(FIXER);
        List<CompletableFuture<ManagedSandbox>> openings = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> rivumi.openSandbox(CHAT.withLabel("team", "a")), work -> new Thread(work).start()))
                .limit(4)
                .toList();
        ManagedSandbox sandbox = openings.get(0).join();

        write(sandbox, "one").close();

        assertThat(openings).allSatisfy(opening -> assertThat(opening.join()).isSameAs(sandbox));
        assertThat(sandbox.resumed()).isFalse();
        assertThat(read(sandbox)).isEqualTo("one");
        assertThat(provider.sandboxes())
                .singleElement()
                .satisfies(only -> assertThat(only.spec().labels()).containsEntry("team", "a"));
        assertThat(database.number("SELECT count(*) FROM rivumi_holds")).isOne();
    }

    @Test
    void itIsSavedWhenItIdlesOutAndWhenItsHostCloses() throws Exception {
        database.loadFirstSchema();
        Rivumi first = start(database.use(Rivumi.builder().backend(provider)));
        ManagedSandbox idle = write(first.openSandbox(CHAT), "one");
        first.openSandbox(CHAT.withMaxIdle(Duration.ofMillis(1)));
        await().until(() -> provider.alive().isEmpty());
        assertFails(Kind.GONE, "idle", () -> read(idle));

        ManagedSandbox again = first.openSandbox(CHAT);
        assertThat(read(again)).isEqualTo("one");
        write(again, "two");
        first.close();

        ManagedSandbox elsewhere =
                start(database.use(Rivumi.builder().backend(provider))).openSandbox(CHAT);
        assertThat(read(elsewhere)).isEqualTo("two");
        assertThat(elsewhere.resumed()).isTrue();
        assertThat(elsewhere.lostChanges()).isEmpty();
    }

    @Test
    void itIsSavedBeforeItsLifetimeEnds() {
        SandboxSpec brief = SandboxSpec.builder().lifetime(Duration.ofHours(1)).build();
        ManualClock clock = ManualClock.create();
        try (FakeProvider timed = new FakeProvider(clock);
                Rivumi rivumi = host(FIXER)
                        .backend(timed)
                        .environment(Environment.builder().sandbox(brief).build())
                        .build()) {
            write(rivumi.openSandbox(CHAT.withMaxIdle(Duration.ofDays(1))), "one");

            clock.advance(Duration.ofMinutes(55));

            await().until(() -> timed.alive().isEmpty());
            assertThat(read(rivumi.openSandbox(CHAT))).isEqualTo("one");
        }
    }

    @Test
    void anIdleSandboxIsHandedOverToTheHostThatAsks() {
        Rivumi first = start(FIXER);
        ManagedSandbox held = write(first.openSandbox(CHAT), "unsaved");

        assertThat(read(start(FIXER).openSandbox(CHAT))).isEqualTo("unsaved");

        assertFails(Kind.GONE, "another host", () -> read(held));
        assertThat(provider.alive()).hasSize(1);
    }

    @Test
    void oneInUseIsRefusedToAnotherHost() {
        provider.onCommand("sleep", FakeProgram.hang());
        ManagedSandbox busy = start(FIXER).openSandbox(CHAT);
        Thread call = new Thread(() -> busy.run(Command.of("sleep")));
        call.start();
        await().until(() -> !provider.alive().get(0).commands().isEmpty());
        Rivumi other = start(host(FIXER).lease(Duration.ofSeconds(1)));

        assertFails(Kind.UNAVAILABLE, "Another host", () -> other.openSandbox(CHAT));

        assertThat(call.isAlive()).isTrue();
        busy.killAll();
    }

    @Test
    void aHostThatLostTheKeyCanNeitherSaveNorFreeIt() {
        String id = KeyHold.idOf(CHAT.owner(), CHAT.key().orElseThrow());
        KeyHold stale = KeyHold.fresh(CHAT.owner(), id, "paused");
        try (Store store = database.open()) {
            SandboxKeys keys = store.sandboxKeys();
            store.hosts().join("paused", PATIENCE);
            assertThat(keys.take(stale)).isPresent();
            store.hosts().leave("paused");
            Rivumi rivumi = start(FIXER);
            ManagedSandbox newer = write(rivumi.openSandbox(CHAT), "newer");
            newer.save();

            assertThat(keys.save(stale, Tree.EMPTY)).isEmpty();
            keys.release(stale, null);

            assertThat(keys.take(stale)).isEmpty();
            assertThat(keys.saved(stale).orElseThrow().entries()).hasSize(1);
            assertThat(rivumi.openSandbox(CHAT)).isSameAs(newer);
            assertThat(newer.lostChanges()).get().asString().contains("host died");
        }
    }

    @Test
    void afterItsSandboxDiesAKeyGoesOnFromItsLastSaveAndSaysSo() {
        Rivumi rivumi = start(FIXER);
        write(rivumi.openSandbox(CHAT), "saved").save();
        write(rivumi.openSandbox(CHAT), "lost");

        provider.alive().get(0).dieOutOfMemory();

        provider.inject(ProviderFault.CREATE_LOSES_REPLY, 1);
        assertThatThrownBy(() -> rivumi.openSandbox(CHAT)).isInstanceOf(SandboxException.class);
        ManagedSandbox next = rivumi.openSandbox(CHAT);
        assertThat(read(next)).isEqualTo("saved");
        assertThat(next.lostChanges()).isPresent();
    }

    @Test
    void aFailedSaveKeepsTheSandboxAndItsEarlierState() throws Exception {
        Rivumi rivumi = start(host(FIXER).maxSavedSandboxBytes(1_000));
        ManagedSandbox sandbox = write(rivumi.openSandbox(CHAT), "small");
        sandbox.save();

        write(sandbox, "refused");
        try (AutoCloseable unused = database.refuseWrites("holds")) {
            assertFails(Kind.UNAVAILABLE, "not saved", sandbox::close);
        }
        write(sandbox, "x".repeat(2_000));
        assertFails(Kind.LIMIT_EXCEEDED, "maxSavedSandboxBytes", sandbox::suspend);
        assertThat(read(sandbox)).hasSize(2_000);
        rivumi.close();

        ManagedSandbox next = start(FIXER).openSandbox(CHAT);
        assertThat(read(next)).isEqualTo("small");
        assertThat(next.lostChanges()).get().asString().contains("/workspace/a", "1,000");
    }

    @Test
    void ownersAndKeysAreKeptApart() {
        Rivumi rivumi = start(FIXER);
        write(rivumi.openSandbox(CHAT.withOwner("ab").withKey("c")), "private").suspend();

        for (SandboxOptions other :
                List.of(CHAT.withKey("c"), CHAT.withOwner("a").withKey("bc"), CHAT.withOwner("ab"))) {
            assertThat(rivumi.deleteSandbox(other)).isFalse();
            assertFails(Kind.NOT_FOUND, "a", () -> read(rivumi.openSandbox(other)));
        }
        assertThat(read(rivumi.openSandbox(CHAT.withOwner("ab").withKey("c")))).isEqualTo("private");
    }

    @Test
    void deletingOnAnyHostEndsTheSandboxAndFreesItsFiles() {
        Rivumi holder = start(FIXER);
        ManagedSandbox sandbox = write(holder.openSandbox(CHAT), "one");
        sandbox.save();
        write(sandbox, "two").save();

        assertThat(start(FIXER).deleteSandbox(CHAT)).isTrue();

        await().until(() -> provider.alive().isEmpty());
        assertFails(Kind.GONE, "deleted", sandbox::save);
        try (Store store = database.open()) {
            store.retention().deleteOlderThan(Duration.ofDays(30));
        }
        assertThat(database.number("SELECT count(*) FROM rivumi_blobs")).isZero();
        assertThat(holder.openSandbox(CHAT).resumed()).isFalse();
    }

    @Test
    void savedStateExpiresUnlessItsSandboxIsRunning() {
        Rivumi rivumi = start(FIXER);
        write(rivumi.openSandbox(CHAT.withKey("old")), "old").suspend();
        ManagedSandbox running = write(rivumi.openSandbox(CHAT), "running");
        running.save();

        deleteEndedRuns();

        assertThat(rivumi.openSandbox(CHAT.withKey("old")).resumed()).isFalse();
        running.suspend();
        assertThat(read(rivumi.openSandbox(CHAT))).isEqualTo("running");
    }

    @Test
    void theFilesFollowTheKeyToAnotherEnvironment() {
        Rivumi rivumi =
                start(host(FIXER).environment(Environment.builder("other").build()));
        ManagedSandbox first = write(rivumi.openSandbox(CHAT), "one");

        ManagedSandbox second = rivumi.openSandbox(CHAT.withEnvironment("other"));

        assertThat(second.id()).isNotEqualTo(first.id());
        assertThat(read(second)).isEqualTo("one");
    }

    private static ManagedSandbox write(ManagedSandbox sandbox, String text) {
        sandbox.write(List.of(SandboxFile.of("a", text)));
        return sandbox;
    }

    private static String read(Sandbox sandbox) {
        return new String(sandbox.read("a", 10_000), UTF_8);
    }

    private static void assertFails(Kind kind, String saying, ThrowingCallable call) {
        assertThatThrownBy(call)
                .hasMessageContaining(saying)
                .isInstanceOfSatisfying(
                        SandboxException.class, e -> assertThat(e.kind()).isEqualTo(kind));
    }
}
