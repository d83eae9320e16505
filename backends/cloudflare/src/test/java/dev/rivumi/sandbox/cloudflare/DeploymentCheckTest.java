package dev.rivumi.sandbox.cloudflare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("cloudflare")
class DeploymentCheckTest {
    @ParameterizedTest
    @CsvSource({
        "stale,,, The Worker is stale: its build is an-older-build",
        "keyless,,, The Worker has no API key",
        "gateway,,, lets containers reach https://gateway.example.com",
        "gateway, gateway-url, https://other.example.com/v1, lets containers reach https://gateway.example.com",
        "plain, gateway-url, https://other.example.com/v1, lets containers reach no gateway",
        "plain, api-key, another-key, refused the API key"
    })
    void isRefusedBeforeAnythingStarts(String deployment, String setting, String value, String reason) {
        int starts = StandIn.starts().size();

        try (SandboxProvider provider =
                StandIn.provider(deployment, setting == null ? Map.of() : Map.of(setting, value))) {
            assertThat(provider.probe().reason()).contains(reason);
            assertUnavailable(provider, reason);
        }

        assertThat(StandIn.starts()).hasSize(starts);
    }

    @Test
    void aCurrentWorkerWithAStaleImageIsRefusedAndItsContainerDestroyed() {
        try (SandboxProvider provider = StandIn.provider("oldImage")) {
            assertUnavailable(provider, "image is stale");

            assertThat(StandIn.running()).doesNotContain(StandIn.newest());
            assertThat(provider.list(Map.of())).hasValue(List.of());
        }
    }

    @Test
    void aWorkerWithoutAKeyRefusesEveryRoute() {
        assertThat(StandIn.start("keyless", "any", "any").status()).isEqualTo(503);
    }

    @Test
    void aFullDeploymentSaysSoAndFreesItsPlaceAgain() {
        try (SandboxProvider provider = StandIn.provider("small")) {
            StandIn.record("small", "first", Duration.ofMinutes(1));
            assertThat(provider.probe().reason()).contains("Raise RIVUMI_MAX_SANDBOXES");

            provider.destroy("first");
            assertThat(provider.probe().reason()).doesNotContain("RIVUMI_MAX_SANDBOXES");
        }
    }

    @Test
    void twoDeploymentsKeepTheirSandboxesApartEvenUnderOneId() {
        SandboxSpec spec = SandboxSpec.builder().build();
        try (SandboxProvider one = StandIn.provider("plain");
                SandboxProvider other = StandIn.provider("small")) {
            Sandbox kept = one.create(spec);
            assertThat(other.list(Map.of())).hasValue(List.of());

            other.create(spec).close();

            assertThat(kept.run(Command.of("true")).succeeded()).isTrue();
        }
    }

    @Test
    void aSpecCannotChooseTheImage() {
        try (SandboxProvider provider = StandIn.provider("plain")) {
            assertThatThrownBy(() ->
                            provider.create(SandboxSpec.builder().image("other").build()))
                    .hasFieldOrPropertyWithValue("kind", SandboxException.Kind.UNSUPPORTED);
        }
    }

    private static void assertUnavailable(SandboxProvider provider, String reason) {
        assertThatThrownBy(() -> provider.create(SandboxSpec.builder().build()))
                .hasMessageContaining(reason)
                .hasFieldOrPropertyWithValue("kind", SandboxException.Kind.UNAVAILABLE);
    }
}
