package dev.rivumi.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rivumi.config.AgentSettings;
import dev.rivumi.config.EnvironmentSettings;
import dev.rivumi.config.MountSettings;
import dev.rivumi.config.RivumiSettings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

class PropertiesTest extends StarterFixture {
    @Test
    void theKeysOfAConfigurationFileBind() {
        RivumiSettings settings = bound(Map.of(
                "rivumi.agent.preset", "claude-code",
                "rivumi.environments.java-17.variables.JAVA_HOME", "/opt/jdk",
                "rivumi.environments.java-17.labels.[example.com/team]", "shop",
                "rivumi.environments.java-17.mounts[0]", "/opt/jdk",
                "rivumi.limits.maxRunning", "2",
                "rivumi.store.folder", "dev"));

        EnvironmentSettings environment = settings.environments().get("java-17");
        assertThat(environment.variables()).containsExactly(entry("JAVA_HOME", "/opt/jdk"));
        assertThat(environment.labels()).containsExactly(entry("example.com/team", "shop"));
        assertThat(environment.mounts()).containsExactly(MountSettings.valueOf("/opt/jdk"));
        assertThat(settings.agent().preset()).isEqualTo(AgentSettings.Preset.CLAUDE_CODE);
        assertThat(settings.limits().maxRunning()).isEqualTo(2);
        assertThat(settings.store().folder()).as("not the class path's folder").isEqualTo(Path.of("dev"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rivumi.api-key                              | rivumi.api-key: There is no such key       | models, agent
            rivumi.models[0].api-key                    | rivumi.models[0].api-key: There is no such | key, key-env
            rivumi.models.key                           | rivumi.models.key: There is no such key    | is a list
            rivumi.models[0].key.value                  | rivumi.models[0].key.value: There is no    | a single value
            rivumi.environments.default.routes[0].tokne | routes[0].tokne: There is no such key      | token, token-env
            rivumi.models[2].key                        | rivumi.models: Its items cannot be read    | without a gap
            rivumi.models[0].protocol                   | rivumi.models[0].protocol: Its value is    | chat-completions
            rivumi.limits.max-running                   | rivumi.limits.max-running: Its value       | Integer
            rivumi.limits.lease                         | rivumi.limits.lease: Write a duration      | like 30s
            rivumi.agent                                | rivumi.agent: It takes no value            | preset
            rivumi.store.data-source                    | rivumi.store.data-source: No DataSource    | has these
            """)
    void aBadPropertyFailsTheStartWithItsRemedyAndWithoutItsValue(String key, String cause, String remedy) {
        starter(ANSWERS).withPropertyValues(key + "=" + KEY).run(context -> {
            StringWriter report = new StringWriter();
            context.getStartupFailure().printStackTrace(new PrintWriter(report));

            assertThat(report.toString()).contains(cause, remedy).doesNotContain(KEY);
        });
    }

    @Test
    void aStoreIsInOnePlace() {
        starter(ANSWERS)
                .withPropertyValues("rivumi.store.folder=runs", "rivumi.store.data-source=dataSource")
                .run(context -> assertThat(context).getFailure().hasMessageContaining("only one of folder"));
    }

    @Test
    void variablesAndSystemPropertiesThatAreNoSettingsArePassedOver() {
        starter(Map.of("RIVUMI_GATEWAY_PORT", "tcp://example.com:80"))
                .withSystemProperties("rivumi.version=1")
                .run(context -> assertThat(context).hasNotFailed());
        starter(Map.of())
                .withSystemProperties("rivumi.limits.max-runing=1")
                .run(context -> assertThat(context).getFailure().hasMessageContaining("no such key"));
    }

    @Test
    void theMetadataDescribesKeysThatExist() throws IOException {
        JsonNode metadata = new ObjectMapper()
                .readTree(Path.of("target/classes/META-INF/spring-configuration-metadata.json")
                        .toFile());
        Map<String, JsonNode> properties = new HashMap<>();
        metadata.get("properties")
                .forEach(each -> properties.put(each.get("name").asText(), each));

        properties.forEach((name, property) -> {
            UnknownKeys.refuse(environmentOf(Map.of(name.replace('*', '0'), "")));
            assertThat(property.get("description").asText()).as(name).matches("[A-Z][^\n@]+\\.");
        });
        assertThat(properties
                        .get("rivumi.limits.max-queued")
                        .get("defaultValue")
                        .asLong())
                .isEqualTo(100_000);
        assertThat(properties
                        .get("rivumi.environments.*.setup.timeout")
                        .get("defaultValue")
                        .asText())
                .isEqualTo("15m");
        assertThat(properties).containsKeys("rivumi.models[*].prices.cached-input", "rivumi.store.data-source");
    }

    private static RivumiSettings bound(Map<String, Object> properties) {
        return RivumiProperties.of(environmentOf(properties)).settings();
    }

    private static StandardEnvironment environmentOf(Map<String, Object> properties) {
        StandardEnvironment environment = new StandardEnvironment();
        environment.getPropertySources().addFirst(new MapPropertySource("test", properties));
        return environment;
    }
}
