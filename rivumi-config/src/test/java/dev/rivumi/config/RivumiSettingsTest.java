package dev.rivumi.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.rivumi.gateway.Model;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.Service;
import dev.rivumi.runtime.Setup;
import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RivumiSettingsTest {
    private static final Map<String, String> VARIABLES = Map.of("OPENAI_API_KEY", "made-up", "OPENAI_MODEL", "usual");
    private static final ObjectMapper BINDER = new ObjectMapper()
            .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)
            .enable(JsonParser.Feature.ALLOW_SINGLE_QUOTES)
            .enable(JsonParser.Feature.ALLOW_UNQUOTED_FIELD_NAMES);

    private final SettingPath root = new SettingPath("", VARIABLES);

    @Test
    void anEnvironmentGetsEachOfItsSettings() throws IOException {
        Environment environment =
                BINDER.readValue("""
                {image: 'i', mounts: ['/opt/a', {source: '/opt/b', target: '/opt/c'}], variables: {A: 'b'}, labels: {c: 'd'},
                 memory: '1GB', disk: '2MB', cpus: 0.5, 'max-processes': 9, lifetime: '1h', require: ['SECCOMP'],
                 'allow-without': ['NON_ROOT'], checks: ['make "a b"', 'make NAME'], 'check-parameters': {NAME: '[a-z]+'},
                 'test-reports': ['out/*.xml'], egress: {hosts: ['example.com']}, 'warm-sandboxes': 3, 'max-warm-age': '5m',
                 routes: [{name: 'r', kind: 'NPM', url: 'https://example.com/npm', writable: true}],
                 services: [{name: 'db', command: 'd -e', preparation: 'p', 'readiness-check': 'r', timeout: '9s'}],
                 setup: {commands: ['a', 'b c'], inputs: ['x'], timeout: '2m'}}
                """, EnvironmentSettings.class).toEnvironment("e", root);

        SandboxSpec spec = environment.sandbox();
        assertThat(List.of(spec.memoryBytes(), spec.diskBytes(), spec.cpus(), spec.maxProcesses(), spec.lifetime()))
                .isEqualTo(List.of(1L << 30, 2L << 20, 0.5, 9, Duration.ofHours(1)));
        assertThat(List.of(spec.image(), spec.variables(), spec.labels())).hasToString("[Optional[i], {A=b}, {c=d}]");
        assertThat(spec.mounts()).extracting(Mount::target).containsExactly("/opt/a", "/opt/c");
        assertThat(spec.required()).contains(Protection.SECCOMP).doesNotContain(Protection.NON_ROOT);
        assertThat(environment.checks()).containsExactly(List.of("make", "a b"));
        assertThat(environment.allowedChecks().templates()).hasSize(1);
        assertThat(environment.testReports()).containsExactly("out/*.xml");
        assertThat(environment.egress().hosts()).containsExactly("example.com:443");
        assertThat(environment.egress().routes()).hasToString("[Route[r, NPM, https://example.com/, writable]]");
        Setup setup = environment.setup().orElseThrow();
        assertThat(List.of(setup.commands(), setup.inputs(), setup.timeout()))
                .hasToString("[[[a], [b, c]], [x], PT2M]");
        Service service = environment.services().get(0);
        assertThat(List.of(
                        service, service.command(), service.preparation(), service.readinessCheck(), service.timeout()))
                .hasToString("[Service[db], [d, -e], [p], [r], PT9S]");
        assertThat(environment.warmSandboxes()).isEqualTo(3);
        assertThat(environment.maxWarmAge()).hasMinutes(5);
    }

    @Test
    void aMostLowersItsDefault() throws IOException {
        RequestPolicy policy =
                bind("{policy: {'max-steps': 5, 'max-wall-time': '1m', 'max-tokens': 9, 'default-tokens': 7}}")
                        .toValidator(VARIABLES)
                        .policy();

        assertThat(policy.defaultLimits()).hasToString("5 steps, 60 s, 7 tokens");
        assertThat(policy.maxLimits()).hasToString("5 steps, 60 s, 9 tokens");
    }

    @Test
    void theVariablesNameTheModelsOnlyIfTheSettingsDoNot() throws IOException {
        assertThat(RivumiSettings.defaults().toModels(VARIABLES))
                .extracting(Model::name)
                .containsExactly("usual");
        assertThat(bind("{models: [{name: 'm', api: 'OPENAI'}]}").toModels(VARIABLES))
                .extracting(Model::name)
                .containsExactly("m");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'base-url': 'https://example.com'          | models[0]: The model has no API key
            key: '${OPENAI_API_KEY}'                   | models[0].key: Its placeholder has no value
            key: 'k', 'key-env': 'OPENAI_API_KEY'      | models[0]: Give only one of
            key: 'k', 'base-url': 'http://example.com' | use models.plain-http.
            key: 'k', protocol: 'MESSAGES'             | models[0].protocol: A model of the OPENAI family
            """)
    void aModelIsRefusedByItsKey(String keys, String message) {
        assertThatThrownBy(() -> bind("{models: [{name: 'm', api: 'OPENAI', " + keys + "}]}")
                        .toModels(VARIABLES))
                .isInstanceOf(InvalidSettingException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aSecretsFileIsReadEachTimeWithoutWhatEditorsAdd(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("key"), "\uFEFFfirst\r\n");
        Supplier<String> secret =
                SecretSources.find(root, "key", null, null, file).orElseThrow();

        assertThat(secret.get()).isEqualTo("first");
        Files.writeString(file, "second\n");
        assertThat(secret.get()).isEqualTo("second");
        Files.writeString(file, "third", UTF_16);
        assertThatThrownBy(secret::get).hasMessageContaining("not UTF-8");
    }

    @Test
    void theDatabaseGetsItsPasswordAndNoDescriptionShowsASecret() throws IOException {
        RivumiSettings settings = bind("""
                {store: {'jdbc-url': 'jdbc:postgresql:a?b=hunter2', user: 'u', password: 'hunter2'},
                 models: [{name: 'm', api: 'OPENAI', key: 'hunter2', 'base-url': 'https://example.com?k=hunter2'}],
                 backend: {settings: {'api-key': 'hunter2'}}, gateway: {'token-secret': 'hunter2'},
                 environments: {e: {variables: {A: 'hunter2'}, routes: [{token: 'hunter2', url: 'hunter2'}]}}}
                """);

        RivumiSettings storeAlone = new RivumiSettings(null, null, null, null, null, null, settings.store(), null);

        assertThat(settings.toString()).doesNotContain("hunter2");
        assertThatThrownBy(() -> storeAlone.applyTo(Rivumi.builder(), VARIABLES, (address, properties) -> {
                    throw new IllegalStateException(address + " " + new TreeMap<>(properties));
                }))
                .hasMessage("jdbc:postgresql:a {b=hunter2, password=hunter2, user=u}");
    }

    private static RivumiSettings bind(String json) throws IOException {
        return BINDER.readValue(json, RivumiSettings.class);
    }
}
