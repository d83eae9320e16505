package dev.rivumi.runtime;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.gateway.Egress;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.testkit.sandbox.FakeProgram;
import dev.rivumi.testkit.sandbox.ProviderFault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManagedSandboxTest extends HostFixture {
    private final Rivumi rivumi = start(Rivumi.builder().backend(provider));

    @Test
    void theBackendIsToldToHideTheStateFolder(@TempDir Path state) {
        try (Rivumi durable =
                Rivumi.builder().backend(provider).stateFolder(state).build()) {
            durable.openSandbox();

            assertThat(provider.alive().get(0).spec().hidden()).containsExactly(state);
        }
    }

    @Test
    void itNeedsNoModelOrAgentThoughRunsDo() {
        try (Sandbox sandbox = rivumi.openSandbox()) {
            assertThat(sandbox.run(Command.of("python3")).succeeded()).isTrue();
        }

        assertThat(provider.alive()).isEmpty();
        assertThatThrownBy(() -> rivumi.run(request(rivumi).build()))
                .isInstanceOf(RequestRefusedException.class)
                .hasMessageContainingAll("model(", "agent(");
        assertThatThrownBy(() -> rivumi.openSandbox("other", PATIENCE)).hasMessageContaining("[default]");
    }

    @Test
    void itStartsAGatewayOnlyForEgress() {
        Set<Thread> others = gatewayThreads();
        Environment reaching = Environment.builder("reaching")
                .egress(Egress.none().withHost("repo.example.com"))
                .build();
        Rivumi host = start(Rivumi.builder()
                .backend(provider)
                .environment(Environment.builder().build())
                .environment(reaching));

        host.openSandbox();
        assertThat(others).containsAll(gatewayThreads());

        host.openSandbox("reaching", PATIENCE);
        assertThat(gatewayThreads()).anyMatch(thread -> !others.contains(thread));
    }

    @Test
    void itIsClosedWhenIdleButNotDuringALongCall() {
        provider.onCommand("sleep", FakeProgram.hang());
        Sandbox sandbox = rivumi.openSandbox("default", Duration.ofSeconds(1));

        assertThat(sandbox.run(Command.of("sleep").withTimeout(Duration.ofMillis(1_500)))
                        .timedOut())
                .isTrue();

        await().until(() -> provider.alive().isEmpty());
        assertThatThrownBy(() -> sandbox.run(Command.of("python3")))
                .isInstanceOf(SandboxException.class)
                .hasMessageContaining("idle");
    }

    @Test
    void aSetUpThatNeedsAProjectIsRefusedWithItsRemedy() {
        Rivumi host = start(Rivumi.builder()
                .backend(provider)
                .environment(Environment.builder().setup(Setup.pip()).build()));

        for (SandboxOptions options :
                List.of(SandboxOptions.defaults(), SandboxOptions.defaults().withKey("chat"))) {
            assertThatThrownBy(() -> host.openSandbox(options))
                    .isInstanceOf(SandboxException.class)
                    .hasMessageContainingAll("'default'", "has no project", "without inputs", "withOptionalSetup");
        }
        assertThat(provider.alive()).isEmpty();
        Sandbox keyed =
                host.openSandbox(SandboxOptions.defaults().withOptionalSetup().withKey("chat"));
        assertThat(keyed.run(Command.of("python3")).succeeded()).isTrue();
        assertThat(host.openSandbox().run(Command.of("python3")).succeeded()).isTrue();
    }

    @Test
    void itIsClosedWithItsRuntime() {
        rivumi.openSandbox();

        rivumi.close();

        assertThat(provider.alive()).isEmpty();
    }

    @Test
    void egressWithoutATunnelIsRefusedWithItsRemedy() {
        Environment reaching = Environment.builder()
                .egress(Egress.none().withHost("repo.example.com"))
                .build();
        Rivumi cutOff = start(Rivumi.builder().backend(provider.tunnels(false)).environment(reaching));

        assertThatThrownBy(cutOff::openSandbox).hasMessageContaining("environment's egress");
        assertThat(provider.alive()).isEmpty();
    }

    @Test
    void aFailedCreateOrCloseIsReportedAndLeavesNothing() {
        provider.lists(false).inject(ProviderFault.CREATE_LOSES_REPLY, 1);
        assertThatThrownBy(rivumi::openSandbox).isInstanceOf(SandboxException.class);
        assertThat(provider.alive()).isEmpty();

        provider.inject(ProviderFault.DESTROY_FAILS, 1);
        assertThatThrownBy(rivumi.openSandbox()::close).hasMessageContaining("not confirmed gone");
        await().until(() -> provider.alive().isEmpty());
    }

    private static Set<Thread> gatewayThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("rivumi-gateway"))
                .collect(toSet());
    }
}
