package dev.rivumi.cli.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.config.EnvironmentSettings;
import dev.rivumi.config.MountSettings;
import dev.rivumi.config.RivumiSettings;
import dev.rivumi.request.RequestPolicy;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationTest {
    private static final String SECRET = "sk-4815162342";
    private static final Map<String, String> VARIABLES =
            Map.of("KEY", SECRET, "OPENAI_API_KEY", SECRET, "HOME", "/home/me");
    private static final Path MANUAL = Path.of(System.getProperty("rivumi.root"), "docs/configuration.md");

    @TempDir
    Path folder;

    @Test
    void theManualsExampleLoads() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("secrets")).resolve("repository"), "made-up\n");

        Configuration example = load(Files.readString(MANUAL).split("```(yaml)?\n", 3)[1]);

        RequestPolicy policy = example.validator().policy();
        assertThat(policy.models()).containsExactly("gpt-5");
        assertThat(policy.environments().get("maven")).contains(List.of("mvn", "-B", "test"));
        assertThat(policy.maxLimits().wallTime()).hasMinutes(30);
        assertThat(policy.defaultLimits().maxCost()).contains(new BigDecimal(5));
        assertThat(example.settings().store().folder())
                .isEqualTo(folder.resolve("state"))
                .doesNotExist();
    }

    @Test
    void theManualListsExactlyTheKeysThatThereAre() throws IOException {
        List<String> listed = new ArrayList<>();
        String section = "";
        for (String line :
                Files.readString(MANUAL).split("\n## Keys\n", 2)[1].lines().toList()) {
            if (line.startsWith("### `")) {
                section = line.split("`", -1)[1] + ".";
            } else if (line.startsWith("| `")) {
                for (String key : line.split("\\|", -1)[1].split(",", -1)) {
                    listed.add(section + key.split("`", -1)[1]);
                }
            }
        }

        assertThat(listed).containsExactlyInAnyOrderElementsOf(SettingKeys.all());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            modles: []                                         | 1 | nearest known one is 'models'
            limits:⏎  lease: 5s⏎  maxRunning: 2                | 3 | 'maxRunning' is unknown here. The nearest known one is 'max-running'
            models:⏎  - name: m⏎    url: x                     | 3 | nearest known one is 'base-url'
            routes: []                                         | 1 | There is also environments.NAME.routes
            store: {}⏎limits: {}⏎store: {}                     | 3 | already given, at
            store: {}⏎---⏎limits: {}                           | 3 | second document
            just text                                          | 1 | Give keys with their values
            models:⏎  name: m                                  | 1 | models: Give a list
            policy:⏎  checks:⏎    - [mvn, test]                | 3 | policy.checks[0]: Give one value
            policy:⏎  max-cost:                                | 2 | no value
            policy:⏎  max-cost: 1,5                            | 2 | a number like
            policy:⏎  max-steps: 5⏎  default-steps: 6          | 3 | policy.default-steps: It must be from 1 to 5
            limits:⏎  max-running: 0755                        | 2 | without a leading zero
            limits:⏎  max-running: 4294967297                  | 2 | too large
            limits:⏎  max-running: -1                          | 2 | limits.max-running: It must be at least 0
            limits:⏎  lease: 30                                | 2 | with its unit
            limits:⏎  lease: 10ms                              | 2 | It must be from 1s
            store:⏎  transcripts: maybe                        | 2 | true or false
            agent:⏎  preset: claude                            | 2 | claude-code
            agent:⏎  preset: pi⏎  command: x                   | 1 | only one of
            environments:⏎  a.b:⏎    memory: 1MB               | 3 | at least 16 MiB
            environments:⏎  a:⏎    routes:⏎      - {name: r}   | 4 | routes[0].url: It is missing
            environments:⏎  a:⏎    image: ${UNSET}             | 3 | UNSET is not set
            environments:⏎  a:⏎    image: ${UNSET:-x}          | 3 | ${NAME:default}
            environments:⏎  a:⏎    test-reports:⏎      - *.xml | 4 | Put quotes
            models: &m [*m]                                    | 1 | no earlier anchor
            store: !!binary x                                  | 1 | no tags
            store:⏎  <<: text                                  | 2 | can be merged
            """)
    void aMistakeIsRefusedWithItsLine(String yaml, int line, String remedy) {
        assertThatThrownBy(() -> load(yaml.replace('⏎', '\n')))
                .hasMessageStartingWith(folder.resolve("rivumi.yaml") + ", line " + line + ": ")
                .hasMessageContaining(remedy);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "models: [{name: m, api: openai, key: %s}]",
                "models: [{name: m, api: openai, key:%s}]",
                "models: [{name: m, api: openai, key-env: %s}]",
                "models: [{name: m, api: openai, key-file: %s}]",
                "models: [{name: m, api: openai, key: '${%s}'}]",
                "models: [{name: m, api: openai, key: \"%s}]",
                "models: [{name: m, api: openai, key: *%s }]",
                "models: [{name: m, api: openai, key: !%s x}]",
                "models: [{name: m, api: %s}]",
                "models: [{name: m, api: openai, key-env: KEY, base-url: 'https://me:%s@example.com'}]",
                "store:\n\tpassword: %s",
                "store: {jdbc-url: 'jdbc:postgresql://db.example.com/a?password=%s'}",
                "store: {jdbc-url: 'jdbc:postgresql://me:%s@db.example.com/a'}",
                "backend: {name: cloudflare, settings: {api-key: %s}}",
                "limits: {max-running: '${KEY}'}"
            })
    void aSecretInTheFileIsRefusedAndNotShown(String yaml) {
        assertThatThrownBy(() -> load(yaml.replace("%s", SECRET)))
                .hasMessageContaining(", line ")
                .hasNoCause()
                .extracting(refusal -> refusal.getMessage().replace(folder.toString(), ""))
                .asString()
                .doesNotContain("4815");
    }

    @Test
    void textStaysAsItIsWritten() throws IOException {
        Configuration loaded = load("""
                environments:
                  default:
                    image: 1.10
                    variables: {no: no, A: 0755, B: 1e3, C: 12:30, D: "null", E: "", F: '\\${X} ${HOME}/${X:y} $Z'}
                """);

        EnvironmentSettings environment = loaded.settings().environments().get("default");
        assertThat(environment.image()).isEqualTo("1.10");
        assertThat(environment.variables())
                .isEqualTo(Map.of(
                        "no",
                        "no",
                        "A",
                        "0755",
                        "B",
                        "1e3",
                        "C",
                        "12:30",
                        "D",
                        "null",
                        "E",
                        "",
                        "F",
                        "${X} /home/me/y $Z"));
    }

    @Test
    void aMergedKeyYieldsToAWrittenOneAndAFlagChangesOnlyOneUserOfAnAlias() throws IOException {
        SettingOverrides settings = SettingOverrides.of(write("""
                environments:
                  default: &small {memory: 1GB, disk: 1GB}
                  same: *small
                  large:
                    memory: 8GB
                    <<: *small
                """.getBytes(UTF_8)));
        settings.at("environments.default.disk").set("--disk", "3GB");

        assertThat(settings.bind(VARIABLES).settings().environments().values())
                .extracting(environment -> environment.memory() + " " + environment.disk())
                .containsExactly("1GB 3GB", "1GB 1GB", "8GB 1GB");
    }

    @Test
    void sizeDepthAndAliasesAreBounded() {
        String bomb = IntStream.range(1, 40)
                .mapToObj(i -> "a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1))
                .collect(Collectors.joining("", "a0: &a0 x\n", ""));

        assertThatThrownBy(() -> load(bomb)).hasMessageContaining("aliases");
        assertThatThrownBy(() -> load("[".repeat(500) + "]".repeat(500))).hasMessageContaining("too deep");
        assertThatThrownBy(() -> load("#".repeat((1 << 20) + 1))).hasMessageContaining("1 MiB");
    }

    @Test
    void pathsStartAtTheFilesFolder() throws IOException {
        RivumiSettings settings = load("""
                backend: {settings: {state: run, cgroup: none, image: ./image}}
                environments: {default: {mounts: [tools, ~/jdk, {source: /opt/a, target: /opt/b}]}}
                """).settings();

        assertThat(settings.environments().get("default").mounts())
                .extracting(MountSettings::source)
                .containsExactly(folder.resolve("tools"), Path.of("/home/me/jdk"), Path.of("/opt/a"));
        assertThat(settings.backend().settings())
                .isEqualTo(Map.of("state", folder + "/run", "cgroup", "none", "image", folder + "/./image"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aFileFromWindowsLoads(String encoding) throws IOException {
        Path file = write("\uFEFFenvironments:\r\n  default:\r\n    image: é\r\n".getBytes(Charset.forName(encoding)));

        assertThat(SettingOverrides.of(file)
                        .bind(VARIABLES)
                        .settings()
                        .environments()
                        .get("default")
                        .image())
                .isEqualTo("é");
    }

    @Test
    void brokenTextIsRefused() throws IOException {
        Path file = write("store: {folder: é}".getBytes(ISO_8859_1));

        assertThatThrownBy(() -> SettingOverrides.of(file)).hasMessageContaining("Save it as UTF-8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "# nothing\n", "---\n", "---\nstore:\nmodels:\n---\n"})
    void aFileMaySayNothing(String yaml) throws IOException {
        assertThat(load(yaml).keepsRuns()).isFalse();
    }

    private Configuration load(String yaml) throws IOException {
        Configuration configuration =
                SettingOverrides.of(write(yaml.getBytes(UTF_8))).bind(VARIABLES);
        configuration.builder();
        return configuration;
    }

    private Path write(byte[] content) throws IOException {
        return Files.write(folder.resolve("rivumi.yaml"), content);
    }
}
