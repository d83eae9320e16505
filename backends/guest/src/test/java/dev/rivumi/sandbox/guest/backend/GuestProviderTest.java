package dev.rivumi.sandbox.guest.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GuestProviderTest {
    private interface Start {
        void run(Launch launch) throws IOException;
    }

    private final List<String> events = new CopyOnWriteArrayList<>();
    private Duration destroyTimeout = Duration.ofMinutes(1);

    @Test
    void aFailedStartRemovesItsPartsLastFirstAndFreesTheId() {
        GuestProvider provider = provider(launch -> {
            launch.onDestroy(deadline -> events.add("disk"));
            launch.onDestroy(deadline -> events.add("machine"));
            throw new IOException("no quota");
        });

        assertThatThrownBy(() -> provider.create(spec("a"))).hasMessageContaining("no quota");
        assertThatThrownBy(() -> provider.create(spec("a"))).hasMessageContaining("no quota");
        assertThat(events).containsExactly("machine", "disk", "machine", "disk");
    }

    @Test
    void anInterruptedStartIsRolledBackWholeAndKeepsTheInterrupt() {
        GuestProvider provider = provider(launch -> {
            launch.onDestroy(deadline -> events.add("paused " + deadline.pause(Duration.ofMillis(1))));
            throw Interrupts.failure();
        });

        SandboxException failure = catchThrowableOfType(SandboxException.class, () -> provider.create(spec("a")));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(failure.kind()).isEqualTo(Kind.INTERRUPTED);
        assertThat(events).containsExactly("paused true");
    }

    @Test
    void aFailedRollBackIsReportedAndResumedOnClose() {
        AtomicBoolean busy = new AtomicBoolean(true);
        GuestProvider provider = provider(launch -> {
            launch.onDestroy(deadline -> events.add("disk"));
            launch.onDestroy(deadline -> {
                if (busy.getAndSet(false)) {
                    throw new IOException("busy");
                }
            });
            launch.onDestroy(deadline -> events.add("address"));
            throw new IOException("no quota");
        });

        assertThatThrownBy(() -> provider.create(spec("a")))
                .hasMessageContaining("no quota")
                .satisfies(failure -> assertThat(failure.getSuppressed()[0]).hasMessageContaining("busy"));
        assertThat(events).containsExactly("address");
        provider.close();
        assertThat(events).containsExactly("address", "disk", "released");
    }

    @Test
    void aDestructionWaitsForThePartBeingMadeAndStopsTheNext() {
        CompletableFuture<Void> making = new CompletableFuture<>();
        GuestProvider provider = provider(launch -> {
            launch.provision(() -> {
                making.complete(null);
                await().until(launch::isCondemned);
                launch.onDestroy(deadline -> events.add("removed"));
                return true;
            });
            launch.provision(() -> events.add("made another"));
        });
        CompletableFuture<Sandbox> creation = CompletableFuture.supplyAsync(() -> provider.create(spec("a")));
        making.join();

        provider.destroy("a");

        assertThat(events).containsExactly("removed");
        assertThatThrownBy(creation::join).hasMessageContaining("destroyed while it was being created");
    }

    @Test
    void closeDestroysAllAtOnceAndReportsEveryFailure() {
        Phaser together = new Phaser(3);
        GuestProvider provider = provider(launch -> launch.onDestroy(deadline -> {
            together.arriveAndAwaitAdvance();
            throw new IOException(launch.spec().id() + " is stuck");
        }));
        Stream.of("a", "b", "c").forEach(id -> provider.create(spec(id)));

        SandboxException failure = catchThrowableOfType(SandboxException.class, provider::close);

        assertThat(Stream.concat(Stream.of(failure), Stream.of(failure.getSuppressed())))
                .map(each -> each.getCause().getMessage())
                .containsExactlyInAnyOrder("a is stuck", "b is stuck", "c is stuck");
        assertThat(events).containsExactly("released");
    }

    @Test
    void closeGivesUpOnABackendThatNeverAnswersAndRefusesNewSandboxes() {
        destroyTimeout = Duration.ofMillis(200);
        CompletableFuture<Void> answer = new CompletableFuture<>();
        GuestProvider provider = provider(launch -> launch.onDestroy(deadline -> answer.join()));
        provider.create(spec("a"));

        SandboxException failure = catchThrowableOfType(SandboxException.class, provider::close);
        answer.complete(null);

        assertThat(failure.kind()).isEqualTo(Kind.TIMED_OUT);
        assertThat(failure).hasMessageContaining("Sandbox a is not confirmed gone");
        assertThatThrownBy(() -> provider.create(spec("b"))).hasMessageContaining("closed");
    }

    @Test
    void onlyAnotherProvidersWellFormedIdIsALeftover() {
        GuestProvider provider = provider(launch -> launch.onDestroy(deadline -> events.add("own")));
        provider.create(spec("a"));

        assertThatThrownBy(() -> provider.create(spec("a"))).hasMessageContaining("in use");
        Stream.of("../b", "", "-rf", "B", "b", "a").forEach(provider::destroy);

        assertThat(events).containsExactly("leftover b", "own");
    }

    @Test
    void aListingDropsWhatTheBackendsFilterLetThrough() {
        assertThat(provider(launch -> {}).list(Map.of("host", "dead")).orElseThrow())
                .map(SandboxInfo::id)
                .containsExactly("orphan");
    }

    private static SandboxSpec spec(String id) {
        return SandboxSpec.builder().id(id).build();
    }

    private GuestProvider provider(Start start) {
        return new GuestProvider("test") {
            @Override
            protected Sandbox start(Launch launch) throws IOException {
                start.run(launch);
                return (Sandbox) Proxy.newProxyInstance(
                        getClass().getClassLoader(), new Class<?>[] {Sandbox.class}, (proxy, method, words) -> null);
            }

            @Override
            protected Optional<List<SandboxInfo>> find(Map<String, String> labels) {
                return Optional.of(List.of(
                        SandboxInfo.of("orphan", Map.of("host", "dead"), Instant.EPOCH),
                        SandboxInfo.of("in-use", Map.of("host", "alive"), Instant.EPOCH)));
            }

            @Override
            protected void destroyLeftover(String id, Deadline deadline) {
                events.add("leftover " + id);
            }

            @Override
            protected void release() {
                events.add("released");
            }

            @Override
            public Duration destroyTimeout() {
                return destroyTimeout;
            }
        };
    }
}
