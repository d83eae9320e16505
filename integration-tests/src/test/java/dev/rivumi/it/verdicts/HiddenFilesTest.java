package dev.rivumi.it.verdicts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.client.RivumiClient;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RunRequest;
import dev.rivumi.request.SourceFile;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Environment;
import dev.rivumi.server.RivumiServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that only the checks see, on the real local backend. */
class HiddenFilesTest {
    private static final String FIX = "sed -i 's/a - b/a + b/' calc.py";
    private static final String PATH = "tests/test_secret.py";
    private static final String TEST = """
            import unittest, calc
            class Calc(unittest.TestCase):
                def test_add(self):
                    self.assertEqual(calc.add(%s), %s)
            """;
    private static final String HIDDEN = TEST.formatted("40, 2", 42);
    private static final ScriptedHost HOST = new ScriptedHost(
            Environment.builder().allowCheck("sh", "report.sh").testReports("*.xml"), List.of(project()));

    @AfterAll
    static void close() {
        HOST.close();
    }

    private static Scenario project() {
        return new Scenario("calc")
                .file("calc.py", "def add(a, b):\n    return a - b\n")
                .file("test_calc.py", TEST.formatted("1, 0", 1))
                .check("python3", "-m", "unittest");
    }

    private static RunRequest.Builder request(String script) {
        Scenario scenario = project();
        scenario.edits.add(script);
        return HOST.request(scenario);
    }

    private static RunRequest.Builder withHidden(String script) {
        return request(script).hiddenFile("tests/__init__.py", "").hiddenFile(PATH, HIDDEN);
    }

    private static RunResult expect(RunReason reason, RunRequest.Builder request) {
        RunResult result = HOST.rivumi.run(request.build());
        assertThat(result.reason()).as(result.toJson()).contains(reason);
        return result;
    }

    @Test
    void theyCountInTheBaselineAndTheVerdictButTheAgentFindsNoTrace() {
        expect(RunReason.NOT_REPRODUCED, request(FIX).mustFailFirst());

        RunResult result = expect(
                RunReason.VERIFIED,
                withHidden(FIX + "; find /workspace /tmp $HOME; grep -r 'calc.add' .")
                        .mustFailFirst());

        assertThat(result.tests().orElseThrow().fixed())
                .singleElement()
                .asString()
                .contains("test_secret");
        assertThat(result.answer()).contains("test_calc.py").doesNotContain("secret", "40, 2");
        assertThat(result.changedFiles()).containsExactly("calc.py");
        assertThat(result.warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mkdir tests; echo >" + PATH,
                "mkdir tests; ln -s ../calc.py " + PATH,
                "mkdir -p " + PATH + "; echo >" + PATH + "/a.txt",
                "echo >tests",
                "mkdir other; echo >other/a.txt; ln -s other tests"
            })
    void aPatchCannotStandInTheirWay(String script) {
        RunResult result = expect(RunReason.CHECKS_FAILED, withHidden(script).mayChangeTests());

        assertThat(result.tests().orElseThrow().stillFailing())
                .singleElement()
                .asString()
                .contains("test_secret");
        assertThat(result.warnings()).anyMatch(warning -> warning.startsWith("Hidden files take the place of 'tests"));
    }

    @Test
    void theyReplaceTheRequestsFilesAndLinksForTheChecksAlone() {
        RunResult result = expect(
                RunReason.VERIFIED,
                withHidden(FIX + "; cat test_calc.py")
                        .file(SourceFile.link("tests", "."))
                        .file(SourceFile.link("test_more.py", "calc.py"))
                        .hiddenFile("test_more.py", HIDDEN)
                        .hiddenFile("test_calc.py", HIDDEN));

        assertThat(result.answer()).contains("1, 0");
        assertThat(result.tests().orElseThrow().fixed()).hasSize(3);
    }

    @Test
    void leaveToChangeTestsDoesNotLetOneBeSkipped() {
        String skip = "printf 'import sys, unittest\\ndef add(a, b):\\n    if b: raise unittest.SkipTest()\\n"
                + "    return a\\n' >calc.py";

        expect(RunReason.CHECKS_EVADED, withHidden(skip).mayChangeTests());
    }

    @Test
    void norMayOneGoMissingFromAReportThatNamesNoFile() {
        String report = "for t in $(cat names); do echo \"<testcase classname='c' name='$t'/>\"; done";

        expect(
                RunReason.CHECKS_EVADED,
                HOST.rivumi
                        .request("echo one >names")
                        .file("names", "one two")
                        .hiddenFile("report.sh", "{ echo '<testsuite>'; " + report + "; echo '</testsuite>'; } >r.xml")
                        .allow("**")
                        .check("sh", "report.sh")
                        .mayChangeTests());
    }

    @Test
    void testsThatNoCheckFindsAreReported() {
        RunResult result = expect(RunReason.VERIFIED, request(FIX).hiddenFile("astray/test_a.py", HIDDEN));

        assertThat(result.warnings()).singleElement().asString().contains("finds them at 'astray/test_a.py'");
    }

    @Test
    void theyTravelOverHttp() throws IOException {
        String key = "a-made-up-key-that-is-long-enough-for-a-server";
        try (RivumiServer server =
                        RivumiServer.builder(HOST.rivumi).key("a", key).port(0).start();
                RivumiClient client = RivumiClient.builder(server.url(), key).build()) {
            assertThat(client.run(withHidden(FIX).build()).message()).contains("1 fixed");
        }
    }

    @Test
    void aHiddenFolderInsideTheProjectIsNoPartOfIt(@TempDir Path project) throws IOException {
        Path hidden = Files.createDirectories(project.resolve("qa/[held] out*"));
        Files.writeString(hidden.resolve("test_a.py"), HIDDEN);
        Files.writeString(project.resolve("qa/notes.txt"), "");
        RunRequest.Builder request =
                request(":").directory(project).hiddenDirectory(hidden).ignore("!test_a.py");

        assertThat(request.build().files())
                .map(SourceFile::path)
                .containsOnly("calc.py", "test_calc.py", "qa/notes.txt");
        assertThat(request.build().hiddenFiles()).map(SourceFile::path).containsOnly("test_a.py");
        assertThatThrownBy(request.hiddenDirectory(project)::build).hasMessageContaining("holds the whole project");
    }

    @Test
    void badOnesAreRefused(@TempDir Path empty) {
        assertThatThrownBy(request(":").hiddenDirectory(empty)::build).hasMessageContaining("has no files");
        assertThatThrownBy(HOST.rivumi.request("Fix.").hiddenFile("a", "")::build)
                .hasMessageContaining("needs a check");
        assertThatThrownBy(request(":").hiddenFile("../a", "")::build)
                .isInstanceOfSatisfying(
                        RequestRefusedException.class,
                        refusal -> assertThat(refusal.problems().get(0).field()).startsWith("/hiddenFiles/"));
    }
}
