package dev.rivumi.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunCommandTest {
    @TempDir
    Path folder;

    private String request;

    @BeforeEach
    void writeRequest() throws IOException {
        request = Files.writeString(folder.resolve("request.json"), """
                {"instruction": "Greet.", "files": {"a.txt": "héllo\\n"}, "allowedPaths": ["*.txt"],
                 "checks": [["git", "diff", "--check"]]}""").toString();
    }

    @Test
    void printsOneJsonResultAndPassesTheAgentsArgumentsUnparsed() throws IOException {
        Cli run = Cli.run("run", request, "--json", "--", "sh", "-c", "echo \"$@\" >a.txt", "sh", "--help", "--", "@x");

        assertThat(run.status()).as(run.toString()).isZero();
        assertThat(run.json().get("reason").asText()).isEqualTo("verified");
        assertThat(run.json().get("patch").asText()).contains("-héllo\n+--help -- @x\n");
    }

    @Test
    void aFailedRunExitsOneAndItsTextCannotDriveTheTerminal() {
        Cli run = Cli.run(
                "run",
                request,
                "--",
                "sh",
                "-c",
                "printf '\\033[2J\\n' | tee a.txt /dev/stderr; echo 'completed: verified'; exit 3");

        assertThat(run.status()).isOne();
        assertThat(run.out()).contains("failed: agent_failed", "[2J").doesNotContain("\u001b", "\ncompleted");
        assertThat(run.err()).doesNotContain("\u001b");
    }

    @Test
    void jsonKeepsTheSandboxsControlCharactersAsEscapes() throws IOException {
        Cli run = Cli.run("run", request, "--json", "--", "printf", "a\\302\\2332J\\177\\342\\200\\256b");

        assertThat(run.json().get("answer").asText()).isEqualTo("a\u009b2J\u007f" + Character.toString(0x202e) + "b");
        assertThat(run.out().strip()).doesNotContainPattern("\\p{C}");
    }

    @Test
    void aRefusedRequestNamesItsFieldAndAllocatesNothing() throws IOException {
        Files.writeString(Path.of(request), """
                {"instruction": "x", "files": {}, "allowedPaths": [], "checks": [["rm", "-r", "."]]}""");
        Path state = folder.resolve("state");

        Cli run = Cli.run("run", request, "--json", "--state", state.toString());

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.json().get("error").asText()).isEqualTo("check_argv_not_allowed");
        assertThat(run.json().get("field").asText()).isEqualTo("/checks/0");
        assertThat(state).doesNotExist();
    }

    @Test
    void everyOtherRefusalIsOneJsonErrorWithItsRemedy() throws IOException {
        assertRefused(Cli.run(Map.of(), "run", request, "--json"), "OPENAI_API_KEY");
        assertRefused(Cli.run(Map.of("OPENAI_MODEL", "m"), "run", request, "--json"), "OPENAI_API_KEY");
        assertRefused(Cli.run("run", request + ".missing", "--json"), "no such file");
        assertRefused(Cli.run("run", folder.toString(), "--json"), "--dir");
        assertRefused(Cli.run("run", "--json"), "--dir");
        assertRefused(Cli.run("run", request, "--json", "--nonsense"), "--nonsense");
        assertRefused(Cli.run("run", request, "--json", "--backend", "nonsense"), "Installed");
        assertRefused(Cli.run("run", request, "--json", "--set", "bwrap=/usr/bin/no-such-bwrap"), "bubblewrap");
        assertRefused(Cli.run("run", request, "--json", "--set", "cgroup=none", "--require", "cpu_limit"), "cpu_limit");
        assertRefused(Cli.run("run", request, "--json", "--jdbc", "jdbc:h2:mem"), "jdbc:postgresql");
    }

    @Test
    void aMissingKeyIsNotBlamedOnTheModelThatTheRequestNames() throws IOException {
        Files.writeString(Path.of(request), """
                {"instruction": "x", "model": "other", "files": {}, "allowedPaths": [], "checks": []}""");

        assertRefused(Cli.run(Map.of(), "run", request, "--json"), "OPENAI_API_KEY");
        assertRefused(Cli.run("run", request, "--json"), "use one of: m");
    }

    @Test
    void changesAFolderOnlyWhenAskedAndOnlyIfTheRunCompletes() throws IOException {
        Path project = Files.createDirectory(folder.resolve("project"));
        Path file = Files.writeString(project.resolve("a.txt"), "old\n");
        Path patch = folder.resolve("out.patch");
        String dir = "--dir=" + project;
        String check = "--check=grep -q 'new text' a.txt";

        assertThat(Cli.run("run", dir, "--task=t", check, "--patch=" + patch, "--", "sh", "-c", "echo new text >a.txt")
                        .status())
                .isZero();
        assertThat(patch).content().contains("+new text");
        assertThat(Cli.run("run", dir, "--task=t", check, "--apply", "--", "sh", "-c", "echo wrong >a.txt")
                        .status())
                .isOne();
        assertThat(file).hasContent("old");

        assertThat(Cli.run("run", dir, "--task=t", check, "--apply", "--", "sh", "-c", "echo new text >a.txt")
                        .status())
                .isZero();
        assertThat(file).hasContent("new text");
    }

    @Test
    void saysWhatTheTestsShowedAndLetsThePatchsTestsDecideOnlyWhenAsked() throws IOException {
        Files.writeString(folder.resolve("test_a.py"), "def test_one():\n    assert 1 == 2\n");
        String run = "run --task=t --check-time=60 --must-fail-first --dir=" + folder;
        Function<String, Cli> with = option -> Cli.run(
                (run.replace(' ', '|') + "|--check=python3 -m pytest -q|" + option + "|--|sed|-i|s/2/1/|test_a.py")
                        .split("\\|"));

        assertThat(with.apply("--allow=**").out()).contains("failed: checks_evaded", "--may-change-tests");
        assertThat(with.apply("--may-change-tests").out())
                .contains("test_a.py::test_one", "completed: verified", "1 fixed");
    }

    @Test
    void leavesOutWhatItIsToldToIgnore() throws IOException {
        Files.writeString(folder.resolve("a.txt"), "");

        Cli run = Cli.run("run", "--dir=" + folder, "--task=t", "--ignore=*.json", "--json", "--", "ls");

        assertThat(run.json().path("answer").asText()).as(run.toString()).isEqualTo("a.txt");
    }

    @Test
    void aSignalCancelsTheRunWhichStillPrintsItsResultAndLeavesNoFile() throws Exception {
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        Process host = Cli.process(temporary, "run", request, "--json", "--", "sh", "-c", "echo bye >a.txt; sleep 300")
                .start();
        try (BufferedReader progress = host.errorReader(UTF_8)) {
            assertThat(progress.lines().anyMatch(line -> line.contains("agent")))
                    .isTrue();
            host.toHandle().destroy();
            String out = new String(host.getInputStream().readAllBytes(), UTF_8);
            JsonNode result = new Cli(host.waitFor(), out, "").json();

            assertThat(host.exitValue()).isOne();
            assertThat(result.get("status").asText()).isEqualTo("cancelled");
            assertThat(result.at("/cleanup/destroyed").asBoolean()).isTrue();
            assertThat(temporary).isEmptyDirectory();
        } finally {
            host.destroyForcibly();
        }
    }

    @Test
    void thePatchIsUtf8UnderTheCLocale() throws Exception {
        Process host = Cli.process(
                        folder, "run", request, "--json", "--", "sh", "-c", "printf '\\342\\202\\254\\n' >a.txt")
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        String out = new String(host.getInputStream().readAllBytes(), UTF_8);

        assertThat(new Cli(host.waitFor(), out, "").json().get("patch").asText())
                .contains("-héllo\n+€\n");
    }

    @Test
    void reachesOnlyTheHostThatTheOperatorAllows() throws IOException {
        try (ScriptedModel server = ScriptedModel.start()) {
            String host = "127.0.0.1:" + server.baseUrl().getPort();
            String fetch =
                    "curl -s -o /dev/null -w '%{http_code}' --noproxy '' -x \"$HTTP_PROXY\" http://" + host + "/";

            Cli allowed = Cli.run("run", request, "--json", "--allow-host", host, "--", "sh", "-c", fetch);
            Cli other = Cli.run("run", request, "--json", "--allow-host", "example.com:443", "--", "sh", "-c", fetch);

            assertThat(allowed.json().path("answer").asText())
                    .as(allowed.toString())
                    .isEqualTo("404");
            assertThat(other.json().path("answer").asText())
                    .as(other.toString())
                    .isEqualTo("403");
        }
    }

    @Test
    void theOperatorChoosesThePolicyAndTheChecks() throws IOException {
        Files.writeString(Path.of(request), """
                {"instruction": "x", "files": {"a.txt": ""}, "allowedPaths": ["*"], "checks": [["test", "-s", "a.txt"]]}""");

        Cli allowed = Cli.run("run", request, "--allow-check", "test -s a.txt", "--", "sh", "-c", "echo x >a.txt");

        assertThat(allowed.status()).as(allowed.toString()).isZero();
        assertThat(Cli.run("run", request, "--json").json().path("error").asText())
                .isEqualTo("check_argv_not_allowed");

        Files.writeString(Path.of(request), """
                {"instruction": "x", "files": {"a.txt": ""}, "allowedPaths": [], "checks": [], "limits": {"maxSteps": 21}}""");
        assertThat(Cli.run("run", request, "--", "true").status()).isZero();
        assertRefused(Cli.run("run", request, "--json", "--policy", "narrow"), "20");
    }

    @Test
    void aReadOnlyRunGivesAnAnswerAndNoPatch() throws IOException {
        Cli run = Cli.run(
                "run", "--dir=" + folder, "--task=t", "--read-only", "--json", "--", "sh", "-c", "echo x | tee new");

        assertThat(run.status()).as(run.toString()).isZero();
        assertThat(run.json().path("answer").asText()).isEqualTo("x");
        assertThat(run.json().path("patch").asText()).isEmpty();
    }

    private static void assertRefused(Cli run, String remedy) throws IOException {
        assertThat(run.status()).as(run.toString()).isEqualTo(2);
        assertThat(run.json().get("error").asText()).isNotEmpty();
        assertThat(run.json().get("message").asText()).contains(remedy);
    }
}
