package dev.rivumi.it.checks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.Model;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.CheckResult;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Command;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks that use git, with real git in the local sandbox. The instruction is a shell script that plays the agent. */
class GitChecksTest {
    private static final String[] DIFF_CHECK = {"git", "diff", "--check"};
    private static Rivumi rivumi;

    record Case(String what, Map<String, String> files, String script, String complaint) {
        @Override
        public String toString() {
            return what;
        }
    }

    @BeforeAll
    static void start() {
        rivumi = Rivumi.builder()
                .model(Model.openAi("unused-key", "m").withBaseUrl("http://127.0.0.1:1/v1"))
                .environment(Environment.builder()
                        .allowCheck("git", "diff", "--name-status")
                        .allowCheck("no-such-program")
                        .allowCheck("python3", "-m", "no_such_module")
                        .build())
                .agent(context -> {
                    if (context.instruction().startsWith("git ")) {
                        assertThat(context.commitBaseline()).isTrue();
                    }
                    return AgentOutcome.of(context.runInside(Command.of("sh", "-ec", context.instruction())));
                })
                .build();
    }

    @AfterAll
    static void stop() {
        rivumi.close();
    }

    static Stream<Case> cases() {
        Map<String, String> clean = Map.of("a.txt", "a\n");
        Map<String, String> crlf = Map.of("a.txt", "a\r\n");
        String trailing = "a.txt:2: trailing whitespace";
        return Stream.of(
                new Case("no change", clean, "true", ""),
                new Case("a clean edit beside an old fault", Map.of("a.txt", "a \n"), "echo b >>a.txt", ""),
                new Case("a deletion", clean, "rm a.txt", ""),
                new Case("a file that becomes a folder", clean, "rm a.txt; mkdir a.txt; echo b >a.txt/b", ""),
                new Case("an edit of the same size", Map.of("a.txt", "a\nbb\n"), "printf 'a\\nb \\n' >a.txt", trailing),
                new Case("a new file", clean, "mkdir d; echo 'b ' >'d/n e.txt'", "d/n e.txt:1: trailing"),
                new Case("a conflict marker", clean, "echo '<<<<<<< x' >>a.txt", "conflict marker"),
                new Case("a new .gitignore", clean, "echo '*' >.gitignore; echo 'b ' >n.txt", "n.txt:1: trailing"),
                new Case(
                        "a new .gitattributes",
                        clean,
                        "echo '* -whitespace -diff' >.gitattributes; echo 'b ' >>a.txt",
                        trailing),
                new Case(
                        "a changed .gitattributes",
                        Map.of("d/a.txt", "a\n", "d/.gitattributes", "*.md text\n"),
                        "echo '* binary' >d/.gitattributes; echo 'b ' >>d/a.txt",
                        trailing),
                new Case("a fault in .gitattributes", clean, "echo '* binary ' >.gitattributes", ":1: trailing"),
                new Case(
                        "the request's own .gitattributes",
                        Map.of("d/a.md", "a\n", ".gitattributes", "*.md -whitespace\n"),
                        "echo 'b  ' >>d/a.md",
                        ""),
                new Case("CRLF in a CRLF file", crlf, "printf 'b\\r\\n' >>a.txt", ""),
                new Case("a space in a CRLF file", crlf, "printf 'b \\r\\n' >>a.txt", trailing),
                new Case("CRLF in an LF file", clean, "printf 'b\\r\\n' >>a.txt", trailing));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void diffCheckJudgesTheLinesThatThePatchAdds(Case given) {
        RunRequest.Builder request = rivumi.request(given.script()).allow("**").check(DIFF_CHECK);
        given.files().forEach(request::file);

        RunResult result = rivumi.run(request.build());

        RunReason clean = given.script().equals("true") ? RunReason.NO_CHANGES : RunReason.VERIFIED;
        assertThat(result.reason())
                .as(result.toJson())
                .contains(given.complaint().isEmpty() ? clean : RunReason.CHECKS_FAILED);
        assertThat(result.checks().get(0).output()).contains(given.complaint());
    }

    @Test
    void diffCheckGoesFirstAndAnotherGitCheckSeesThePatchOverTheWholeTree() {
        RunResult result = rivumi.run(rivumi.request("echo b >>changed; rm '*'; echo n >new")
                .file("changed", "a\n")
                .file("*", "gone\n")
                .file("same", "s\n")
                .file(".gitignore", "changed\n")
                .allow("**")
                .check("git", "diff", "--name-status")
                .check(DIFF_CHECK)
                .build());

        assertThat(result.checks()).extracting(CheckResult::argv).startsWith(List.of(DIFF_CHECK));
        assertThat(result.checks().get(1).output()).isEqualTo("D\t*\nM\tchanged\nA\tnew\n");
    }

    @Test
    void anAgentsBaselineHoldsTheGivenFilesAndStaysOutOfTheResult() {
        RunResult result = rivumi.run(rivumi.request("git ls-files; echo b >>a.txt; git diff --numstat")
                .file("a.txt", "a\n")
                .allow("**")
                .build());

        assertThat(result.answer()).as(result.toJson()).isEqualTo("a.txt\n1\t0\ta.txt");
        assertThat(result.changedFiles()).containsExactly("a.txt");
        assertThat(result.droppedFiles()).isEmpty();
    }

    @Test
    void aMissingProgramOrModuleIsNamed() {
        assertThat(rivumi.run(rivumi.request("true").check("no-such-program").build())
                        .message())
                .contains("'no-such-program'", "not in the sandbox");
        assertThat(rivumi.run(rivumi.request("true")
                                .check("python3", "-m", "no_such_module")
                                .build())
                        .message())
                .contains("module 'no_such_module' is not in the sandbox");
    }
}
