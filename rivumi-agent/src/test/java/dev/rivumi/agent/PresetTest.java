package dev.rivumi.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.rivumi.gateway.Model;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Presets as users write them. {@link RealCliTest} runs the four that come with Rivumi. */
class PresetTest {
    private static final String PRESET = """
            {"name": "Echo", "apis": {"openai": {"route": "{{gatewayUrl}}/chat/completions"}},
             "command": ["echo-agent", "--model={{model}}", "$(touch expanded)"],
             "variables": {"ROUTE": "{{route}}"},
             "files": {".echo/config.json": {"model": "{{model}}", "key": "{{tokenFile}}"}},
             "answer": [{"when": {"type": "said"}, "text": "parts.text"}],
             "error": [{"text": "problem"}],
             "progress": [{"when": {"type": "doing"}, "text": "what"}]}
            """;

    private static final String PROGRAM = """
            #!/usr/bin/env python3
            import json, os, sys, urllib.request
            config = json.load(open(os.path.expanduser("~/.echo/config.json")))
            prompt = sys.stdin.read()
            print("a line that is not JSON")
            print(json.dumps({"type": "doing", "what": "thinking"}))
            if prompt.endswith("Fail."):
                print(json.dumps({"problem": "I was told to fail."}))
                sys.exit(0)
            call = {"model": config["model"], "messages": [{"role": "user", "content": prompt}]}
            headers = {"Authorization": "Bearer " + open(config["key"]).read(), "Content-Type": "application/json"}
            reply = json.load(urllib.request.urlopen(urllib.request.Request(os.environ["ROUTE"], json.dumps(call).encode(), headers)))
            open("note.txt", "w").write(prompt)
            print(json.dumps({"type": "said", "parts": [{"text": "an earlier message"}]}))
            words = [reply["choices"][0]["message"]["content"], *sys.argv[1:], str(os.access(__file__, os.W_OK))]
            print(json.dumps({"type": "said", "parts": [{"text": word} for word in words]}), end="")
            """;

    @AutoClose
    private final AgentFixture host = new AgentFixture();

    @TempDir
    Path prefix;

    @Test
    void runsAProgramAsItsPresetSays() throws Exception {
        host.modelName = "odd\"$1\\{{tokenFile}}";
        String instruction = "--help $(touch expanded) `id` {{model}} '\"\n" + "長".repeat(90_000);

        RunResult result = host.run(installed(), instruction, request -> request.allow("**"), AgentFixture.DONE);

        assertThat(result.answer().lines())
                .as(result.message())
                .containsExactly("Done.", "--model=" + host.modelName, "$(touch expanded)", "False");
        assertThat(result.changedFiles()).containsExactly("note.txt");
        assertThat(UTF_8.decode(result.changes().files().get(0).content()).toString())
                .startsWith("You may create")
                .endsWith(instruction);
        assertThat(host.progress).containsExactly("thinking");
    }

    @Test
    void anErrorFailsTheRunWhateverTheExitCode() throws Exception {
        RunResult result = host.run(installed(), "Fail.", request -> request);

        assertThat(result.reason()).contains(RunReason.AGENT_FAILED);
        assertThat(result.message()).contains("I was told to fail.");
    }

    @Test
    void aMissingProgramGivesTheRemedy() throws Exception {
        RunResult result = host.run(read(PRESET.getBytes(UTF_8)));

        assertThat(result.reason()).contains(RunReason.AGENT_FAILED);
        assertThat(result.message()).contains("echo-agent", "installedIn");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Agents.pi().installedIn(prefix.resolve("absent")))
                .withMessageContaining("not a folder");
    }

    @Test
    void aModelOfAnotherApiIsRefusedAtOnce() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> host.builder(Agents.claudeCode()).build())
                .withMessageContainingAll("Claude Code", "OPENAI");
        host.api = Model.Api.ANTHROPIC;
        assertThatIllegalArgumentException()
                .isThrownBy(() -> host.builder(Agents.codex()).build())
                .withMessageContainingAll("Codex", "ANTHROPIC");
    }

    @Test
    void readsAPresetAsWindowsToolsSaveIt() throws Exception {
        String dos = PRESET.replace("\n", "\r\n");

        assertThat(List.of(read(("\uFEFF" + dos).getBytes(UTF_8)), read(dos.getBytes(UTF_16)), Agents.opencode()))
                .map(Object::toString)
                .containsExactly("Echo", "Echo", "opencode");
    }

    @Test
    void refusesAPresetWhoseTextIsBroken() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(PRESET.replace("Echo", "\u00c9cho").getBytes(ISO_8859_1)))
                .withMessageContaining("UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "command"          | "commands"               | /commands: no such field
            "echo-agent"       | 1                        | /command/0: a string is required
            "echo-agent"       | ""                       | /command: a list that starts with the program
            {{route}}          | {{token}}                | /variables/ROUTE: {{token}} is unknown
            "openai"           | "gemini"                 | /apis/gemini: no such field
            "openai"           | "anthropic": {}, "openai"| {{route}} is unknown
            .echo/config.json  | ../config.json           | relative to the home folder
            .echo/config.json  | /etc/config.json         | relative to the home folder
            "ROUTE"            | "A=B"                    | /variables/A=B
            "text": "problem"  | "when": {}               | /error/0/text: a string is required
            "name": "Echo"     | "name": "A", "name": "B" | Duplicate field 'name' (line 1
            """)
    void saysWhereAPresetIsWrong(String from, String to, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(PRESET.replace(from, to).getBytes(UTF_8)))
                .withMessageContaining(message);
    }

    private CliAgent installed() throws IOException {
        Path bin = Files.createDirectory(prefix.resolve("bin"));
        for (Path path : List.of(prefix, bin, Files.writeString(bin.resolve("echo-agent"), PROGRAM))) {
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxrwxrwx"));
        }
        return read(PRESET.getBytes(UTF_8)).installedIn(prefix);
    }

    private static CliAgent read(byte[] json) throws IOException {
        return Agents.fromPreset(new ByteArrayInputStream(json));
    }
}
