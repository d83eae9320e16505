package dev.rivumi.sandbox.cloudflare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.SandboxProvider;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CloudflareSettingsTest {
    @ParameterizedTest
    @CsvSource({
        "url, http://worker.example.com",
        "url, worker.example.com",
        "url, https://user:hunter2@worker.example.com",
        "url, https://worker.example.com/?token=hunter2",
        "gateway-url, http://gateway.example.com/v1",
        "gateway-url, https://gateway.example.com/",
        "api-key, hunter2 and more",
        "destroy-timeout, -1",
        "apikey, hunter2"
    })
    void aBadSettingIsNamedAndItsValueIsNot(String name, String value) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new CloudflareSettings(Map.of(name, value), null))
                .withMessageContaining("'" + name + "'")
                .withMessageNotContaining(value);
    }

    @Test
    void theKeyComesFromTheSettingOrElseTheVariable() {
        assertThat(new CloudflareSettings(Map.of("api-key", "set\r\n"), "variable").apiKey())
                .isEqualTo("set");
        assertThat(new CloudflareSettings(Map.of(), "variable").apiKey()).isEqualTo("variable");
    }

    @Test
    void aProbeSaysWhatIsNotSet() {
        assertThat(probe(Map.of()).reason()).contains("no 'url' setting");
        assertThat(probe(Map.of("url", "http://127.0.0.1")).remedy()).contains(CloudflareSettings.KEY_VARIABLE);
    }

    private static Probe probe(Map<String, String> settings) {
        try (SandboxProvider provider = new CloudflareProvider(new CloudflareSettings(settings, null))) {
            return provider.probe();
        }
    }
}
