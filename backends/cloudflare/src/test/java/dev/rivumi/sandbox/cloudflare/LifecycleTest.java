package dev.rivumi.sandbox.cloudflare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("cloudflare")
class LifecycleTest {
    private static final Duration LONG = Duration.ofMinutes(1);

    private final SandboxProvider provider = StandIn.provider("plain");
    private final SandboxProvider impatient = StandIn.provider("plain", Map.of("destroy-timeout", "1"));
    private final SandboxSpec spec = SandboxSpec.builder().build();

    @AfterEach
    void close() {
        StandIn.switches(Map.of());
        provider.close();
        impatient.close();
    }

    @Test
    void noRouteStartsAContainerForADeletedOrUnknownId() {
        String container = StandIn.record("plain", spec.id(), LONG);
        assertThat(StandIn.start("plain", spec.id(), container).status()).isEqualTo(204);
        provider.destroy(spec.id());
        int starts = StandIn.starts().size();

        provider.destroy(spec.id());
        provider.destroy("never-created");
        for (String name : List.of(container, "0123")) {
            assertThat(StandIn.start("plain", spec.id(), name).status()).isEqualTo(410);
            String route = StandIn.get("plain") + "/rivumi/containers/" + name;
            assertThat(StandIn.call("GET", route + "/output/0", null).status()).isEqualTo(410);
            assertThat(StandIn.call("PUT", route + "/input/0", new byte[1]).status())
                    .isEqualTo(410);
        }

        assertThat(StandIn.starts()).hasSize(starts);
    }

    @Test
    void aContainerThatCrashedIsGoneRatherThanReplaced() {
        Sandbox sandbox = provider.create(spec);
        int starts = StandIn.starts().size();

        StandIn.docker("rm", "--force", StandIn.newest());

        assertThatThrownBy(() -> sandbox.run(Command.of("true")))
                .hasFieldOrPropertyWithValue("kind", Kind.GONE)
                .hasMessageContaining("Its container has stopped");
        assertThat(StandIn.starts()).hasSize(starts);
    }

    @Test
    void aDestructionThatFailsOrHangsIsReportedAndCanBeRepeated() {
        start("plain", LONG);

        for (String fault : List.of("failRemovals", "holdRemovals")) {
            StandIn.switches(Map.of(fault, true));
            assertThatThrownBy(() -> impatient.destroy(spec.id())).hasMessageContaining("not confirmed gone");
            assertThat(StandIn.running()).contains(StandIn.newest());
            assertThat(listed()).contains(spec.id());
        }

        StandIn.switches(Map.of());
        provider.destroy(spec.id());
        assertThat(StandIn.running()).doesNotContain(StandIn.newest());
        assertThat(listed()).doesNotContain(spec.id());
    }

    @Test
    void aSandboxThatIsDestroyedWhileItStartsNeverRuns() {
        int starts = StandIn.starts().size();
        StandIn.switches(Map.of("holdStarts", true));
        CompletableFuture<Sandbox> creation = CompletableFuture.supplyAsync(() -> provider.create(spec));
        eventually(() -> StandIn.starts().size() > starts);

        try (SandboxProvider otherHost = StandIn.provider("plain")) {
            otherHost.destroy(spec.id());
        }
        StandIn.switches(Map.of());

        // The engine still gets the call that was held, but none to start the container.
        eventually(() -> StandIn.docker("ps", "--all").contains(StandIn.newest()));
        assertThat(creation).failsWithin(LONG).withThrowableThat().withMessageContaining("SandboxException");
        assertThat(StandIn.running()).doesNotContain(StandIn.newest());
        assertThat(StandIn.starts()).hasSize(starts + 1);
    }

    @Test
    void anIdIsInUseForEveryHostUntilItsSandboxIsGone() {
        StandIn.record("plain", spec.id(), LONG);

        assertThatThrownBy(() -> provider.create(spec)).hasMessageContaining("in use");
        assertThat(listed()).contains(spec.id());

        provider.destroy(spec.id());
        assertThat(provider.create(spec).run(Command.of("true")).succeeded()).isTrue();
    }

    @Test
    void theWorkerEndsAContainerThatIsIdleOrPastItsLifetime() {
        String idle = start("sleepy", Duration.ofDays(1));
        String expiring = start("plain", Duration.ofSeconds(8));

        eventually(() -> !StandIn.running().contains(idle));
        eventually(() -> !StandIn.running().contains(expiring) && !listed().contains(spec.id()));
    }

    /** Starts a sandbox for a host that then dies, and returns the engine's name for it. */
    private String start(String deployment, Duration lifetime) {
        int starts = StandIn.starts().size();
        StandIn.start(deployment, spec.id(), StandIn.record(deployment, spec.id(), lifetime));
        return StandIn.starts().get(starts);
    }

    private List<String> listed() {
        return provider.list(Map.of()).orElseThrow().stream()
                .map(SandboxInfo::id)
                .toList();
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(LONG).until(condition);
    }
}
