package dev.rivumi.spring.actuator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rivumi.config.Secret;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.spring.StarterFixture;
import dev.rivumi.testkit.sandbox.FakeProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.actuate.endpoint.Show;
import org.springframework.boot.actuate.env.EnvironmentEndpoint;

class SanitizingTest extends StarterFixture {
    static Stream<String> keysOfSecrets() throws IOException {
        JsonNode metadata = new ObjectMapper()
                .readTree(Path.of("target/classes/META-INF/spring-configuration-metadata.json")
                        .toFile());
        return StreamSupport.stream(metadata.get("properties").spliterator(), false)
                .filter(property -> property.get("type").asText().equals(Secret.class.getName()))
                .map(property -> property.get("name").asText().replace('*', '0'));
    }

    @ParameterizedTest
    @MethodSource("keysOfSecrets")
    void aSecretIsHiddenInEachWayOfGivingIt(String key, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("secret"), KEY + "\n");

        assertHidden(Map.of("ANY_NAME", KEY), key + "=${ANY_NAME}");
        assertHidden(Map.of("ANY_NAME", KEY), key + "-env=ANY_NAME");
        assertHidden(Map.of(), key + "-file=" + file, "of-a-config-tree=" + KEY);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rivumi.store.jdbc-url=jdbc:postgresql://db.example.com/runs?user=u&password=${ANY_NAME}",
                "rivumi.models[0].base-url=https://example.com/v1?api-key=${ANY_NAME}",
                "rivumi.environments.default.routes[0].url=https://user:${ANY_NAME}@example.com/",
                "rivumi.environments.default.routes[0].url=https://example.com/${ANY_NAME}/maven/",
                "rivumi.backend.settings.api-key=${ANY_NAME}",
                "rivumi.models[0].key=sk-${ANY_NAME}"
            })
    void aSecretInsideAnotherValueIsHidden(String property) {
        assertHidden(Map.of("ANY_NAME", KEY), property);
    }

    @ParameterizedTest
    @ValueSource(strings = {"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "RIVUMI_CLOUDFLARE_API_KEY", "RIVUMI_MODELS_0_KEY"})
    void theUsualVariablesAreHiddenAlsoWhenOverridden(String name) {
        assertHidden(Map.of(name, KEY), name + "=another-key", "command=java -Dkey=" + KEY);
    }

    @Test
    void anotherSecretIsTheApplicationsToHide() {
        assertThat(shown(Map.of("ANY_NAME", KEY))).contains(KEY);
    }

    private static void assertHidden(Map<String, Object> variables, String... properties) {
        assertThat(shown(variables, properties)).contains("******").doesNotContain(KEY);
    }

    /** With a Rivumi of the application's own, so that the properties need not be complete. */
    private static String shown(Map<String, Object> variables, String... properties) {
        StringBuilder shown = new StringBuilder();
        starter(variables)
                .withBean(
                        Rivumi.class,
                        () -> Rivumi.builder().backend(new FakeProvider()).build())
                .withPropertyValues(properties)
                .run(context -> shown.append(new ObjectMapper()
                        .writeValueAsString(new EnvironmentEndpoint(
                                        context.getEnvironment(),
                                        List.of(context.getBean(SanitizingFunction.class)),
                                        Show.ALWAYS)
                                .environment(null))));
        return shown.toString();
    }
}
