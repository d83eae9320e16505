package dev.rivumi.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.gateway.Egress;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.testkit.sandbox.FakeProgram;
import dev.rivumi.testkit.sandbox.ProviderFault;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ManagedSandboxTest extends HostFixture {
    private final Rivumi rivumi = start(Rivumi.builder().backend(provider));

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
}
