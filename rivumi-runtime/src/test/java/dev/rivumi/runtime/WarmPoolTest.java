package dev.rivumi.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.gateway.Egress;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.testkit.sandbox.FakeSandbox;
import dev.rivumi.testkit.sandbox.ProviderFault;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class WarmPoolTest extends HostFixture {
    private static Environment.Builder warm(int count) {
        return Environment.builder().warmSandboxes(count);
    }

    @Test
    void aRunTakesWarmSandboxesWhichAreReplacedAndNeverReturned() {
        Rivumi rivumi = start(host(FIXER).environment(warm(2).build()));
        Set<String> warm = awaitWarm(2);

        RunHandle run = rivumi.submit(request(rivumi).check(PYTEST).build());

        assertThat(run.await().reason()).contains(RunReason.VERIFIED);
        assertThat(sandboxesOf(run)).hasSize(2).containsAnyElementsOf(warm);
        assertThat(awaitWarm(2)).doesNotContainAnyElementsOf(sandboxesOf(run));
        rivumi.close();
        assertThat(provider.alive()).isEmpty();
    }

    @Test
    void aWarmSandboxHasHeldNoTokenFileOrSetUpOutput() {
        provider.onCommand("install", process -> {
            process.files().write("deps/a", "a");
            return 0;
        });
        Environment environment = warm(2).setup(Setup.of("install"))
                .egress(Egress.none().withHost("repo.example.com"))
                .build();
        Rivumi rivumi = start(host(Agent.command("python3")).environment(environment));
        awaitWarm(2);

        RunResult result = rivumi.run(request(rivumi).check(PYTEST).build());

        assertThat(result.reason()).as(result.message()).contains(RunReason.NO_CHANGES);
        awaitWarm(2);
        for (FakeSandbox sandbox : provider.alive()) {
            assertThat(sandbox.commands()).isEmpty();
            assertThat(List.of(Sandbox.WORKSPACE, Sandbox.HOME, Sandbox.SECRETS, "/tmp"))
                    .allSatisfy(folder ->
                            assertThat(sandbox.walk(folder, below -> true, 100)).isEmpty());
        }
    }

    @Test
    void aDeadSandboxIsPassedOverWhenClaimed() {
        Rivumi rivumi = start(host(FIXER).environment(warm(2).build()));
        Set<String> dead = awaitWarm(2);
        provider.alive().forEach(FakeSandbox::die);

        try (Sandbox sandbox = rivumi.openSandbox()) {
            assertThat(sandbox.id()).isNotIn(dead);
            assertThat(sandbox.run(Command.of("python3")).succeeded()).isTrue();
        }
        await().untilAsserted(() -> assertThat(alive()).hasSize(2).doesNotContainAnyElementsOf(dead));
    }

    @Test
    void oldSandboxesAreRetired() {
        start(host(FIXER).environment(warm(1).maxWarmAge(Duration.ofSeconds(1)).build()));
        await().until(() -> !provider.sandboxes().isEmpty());
        String first = provider.sandboxes().get(0).id();

        await().untilAsserted(() -> assertThat(alive()).hasSize(1).doesNotContain(first));
    }

    @Test
    void refillingBacksOffWhileTheBackendFailsAndLeavesNothing() {
        provider.inject(ProviderFault.CREATE_LOSES_REPLY, 3);
        long start = System.nanoTime();
        start(host(FIXER).environment(warm(1).build()));

        await().until(() -> provider.sandboxes().size() == 4);

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(250 + 500 + 1_000));
        await().untilAsserted(() -> assertThat(provider.alive())
                .containsExactly(provider.sandboxes().get(3)));
    }

    @Test
    void checksNeverGetASandboxMadeForTheAgent() {
        Agent demanding = new Agent() {
            @Override
            public void prepare(AgentSetup setup) {
                setup.sandbox().variable("FOR_AGENT", "1");
            }

            @Override
            public AgentOutcome run(AgentContext context) throws Exception {
                return FIXER.run(context);
            }
        };
        Rivumi rivumi = start(host(demanding).environment(warm(1).build()));
        awaitWarm(2);

        RunHandle run = rivumi.submit(request(rivumi).check(PYTEST).build());

        assertThat(sandboxesOf(run))
                .map(id -> provider.sandboxes().stream()
                        .anyMatch(sandbox -> sandbox.id().equals(id)
                                && sandbox.spec().variables().containsKey("FOR_AGENT")))
                .containsExactly(true, false);
    }

    @Test
    void aRefillThatHangsIsGivenUpAndReplaced() {
        provider.inject(ProviderFault.CREATE_HANGS, 1);
        start(host(FIXER).environment(warm(1).maxWarmAge(Duration.ofSeconds(1)).build()));
        await().until(() -> !provider.sandboxes().isEmpty());
        String hung = provider.sandboxes().get(0).id();

        await().untilAsserted(() -> assertThat(alive()).hasSize(1).doesNotContain(hung));
    }

    @Test
    void closingEndsARefillThatHangs() {
        provider.inject(ProviderFault.CREATE_HANGS);
        Rivumi rivumi = start(host(FIXER).environment(warm(3).build()));
        awaitWarm(3);

        rivumi.close();

        assertThat(provider.alive()).isEmpty();
    }

    @Test
    void badSizesAndAgesAreRefused() {
        assertThatThrownBy(() -> warm(-1)).hasMessageContaining("from 0 to 1,000");
        assertThatThrownBy(() -> warm(1).maxWarmAge(Duration.ZERO)).hasMessageContaining("from a second");
    }

    /** A sandbox shows in the backend a moment before it is in the pool. */
    private Set<String> awaitWarm(int count) {
        await().during(Duration.ofMillis(200)).until(() -> alive().size() == count);
        return alive();
    }

    private Set<String> alive() {
        return provider.alive().stream().map(FakeSandbox::id).collect(Collectors.toSet());
    }

    private static List<String> sandboxesOf(RunHandle run) {
        return events(run).stream()
                .filter(event -> event.type().equals(RunEvent.SANDBOX_READY))
                .map(event -> Objects.requireNonNull(event.attributes().get("sandbox")))
                .toList();
    }
}
