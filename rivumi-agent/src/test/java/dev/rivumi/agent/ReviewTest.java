package dev.rivumi.agent;

import static dev.rivumi.agent.AgentFixture.DONE;
import static dev.rivumi.agent.AgentFixture.command;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.request.RunRequest;
import dev.rivumi.run.Cleanup;
import dev.rivumi.run.KeptFile;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.testkit.model.Reply;
import java.time.Duration;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What the host's review of the bundled agent's work sends back, and what it saves. */
@ParameterizedClass
@EnumSource(names = {"INSIDE", "BESIDE"})
class ReviewTest {
    private static final Reply FIX = command("echo new >note.txt");
    private static final String IS_FIXED = "grep -qx new note.txt || { echo still $(cat note.txt); exit 1; }";

    @AutoClose
    private final AgentFixture host = new AgentFixture();

    private final BundledAgent agent;

    ReviewTest(Placement placement) {
        agent = Agents.bundled().withPlacement(placement);
    }

    @Test
    void givingUpEndsTheRunWithTheReasonAndRunsNoCheck() {
        RunResult result =
                host.run(agent, checking(IS_FIXED), Reply.toolCall("give_up", Map.of("reason", "No «data».")));

        assertThat(result.reason()).as(result.message()).contains(RunReason.GAVE_UP);
        assertThat(result.answer()).isEqualTo("No «data».");
        assertThat(judgings()).isZero();
        assertThat(lastPrompt()).contains("better than a sham", "Do not change the existing tests");
    }

    @Test
    void aFailureGoesBackAndAPassingCheckRunsOnce() {
        RunResult result = host.run(agent, checking(IS_FIXED), command("echo odd >note.txt"), DONE, FIX, DONE);

        assertThat(result.reason()).as(result.message()).contains(RunReason.VERIFIED);
        assertThat(result.checks()).hasSize(1);
        assertThat(lastPrompt()).contains("exited with code 1", "still odd");
        assertThat(judgings()).isEqualTo(2);
    }

    @Test
    void keptFilesComeWithEvidenceThatIsReused() {
        RunResult result = host.run(
                agent, request -> checking("cp note.txt report").apply(request).keep("report"), FIX, DONE);

        assertThat(result.keptFiles()).extracting(KeptFile::path).containsExactly("report");
        assertThat(judgings()).isOne();
    }

    @Test
    void anUnchangedTreeIsNotJudgedTwice() {
        RunResult result = host.run(agent, checking(IS_FIXED), DONE, command("true"), DONE, DONE);

        assertThat(result.reason()).contains(RunReason.CHECKS_FAILED);
        assertThat(host.model.requestCount()).isEqualTo(4);
        assertThat(judgings()).isOne();
    }

    @Test
    void aChangeAfterTheReviewIsJudgedAfresh() {
        RunResult result = host.run(
                AgentFixture.around(agent, run -> {
                    var outcome = agent.run(run);
                    run.restore("note.txt");
                    return outcome;
                }),
                checking(IS_FIXED),
                FIX,
                DONE);

        assertThat(result.reason()).contains(RunReason.CHECKS_FAILED);
        assertThat(judgings()).isEqualTo(2);
    }

    @Test
    void anEvasionGoesBack() {
        RunResult result = host.run(
                agent,
                request -> request.file("calc.py", "ANSWER = 41\n")
                        .file("test_calc.py", """
                                import unittest, calc
                                class T(unittest.TestCase):
                                    def test_answer(self): self.assertEqual(calc.ANSWER, 42)
                                """)
                        .allow("**")
                        .check("python3", "-m", "unittest", "discover"),
                command("sed -i s/42/41/ test_calc.py"),
                DONE,
                restore("test_calc.py").andToolCall("run_command", Map.of("command", "echo ANSWER = 42 >calc.py")),
                DONE);

        assertThat(result.reason()).as(result.message()).contains(RunReason.VERIFIED);
        assertThat(result.changedFiles()).containsExactly("calc.py");
        assertThat(lastPrompt()).contains("pass only with the patch's changes", "41 != 42");
    }

    @Test
    void strayEditsAndALostMoveGoBackAndCanBeUndone() {
        RunResult result = host.run(
                agent,
                request -> checking(IS_FIXED)
                        .apply(request)
                        .allow("src/**")
                        .file("src/moved", "Something worth keeping.\n")
                        .file("lib/formatted", "a  b\n")
                        .file("lib/deleted", "x\n")
                        .file("lib/linked", "y\n"),
                command("echo new >note.txt; echo a b >lib/formatted; rm lib/deleted; ln -sf ../note.txt lib/linked;"
                        + " mv src/moved elsewhere"),
                DONE,
                restore("."),
                DONE);

        assertThat(result.reason()).as(result.message()).contains(RunReason.VERIFIED);
        assertThat(result.changedFiles()).containsExactly("note.txt");
        assertThat(lastPrompt()).contains("lib/formatted", "outside allowedPaths", "was moved to", "Put back 4 files.");
        assertThat(judgings()).isOne();
    }

    @Test
    void aStrayEditThatStaysFailsTheRun() {
        RunResult result = host.run(
                agent, request -> request.file("other", "").allow("note.txt"), command("echo x >other"), DONE, DONE);

        assertThat(result.reason()).contains(RunReason.CHANGE_NOT_ALLOWED);
    }

    @Test
    void droppedFilesAreMentionedOnce() {
        RunResult result =
                host.run(agent, checking(IS_FIXED), command("echo new | tee scratch >note.txt"), DONE, FIX, DONE);

        assertThat(result.reason()).as(result.message()).contains(RunReason.VERIFIED);
        assertThat(lastPrompt()).containsOnlyOnce("Left out of the patch");
        assertThat(judgings()).isOne();
    }

    @Test
    void aFixInTheLastStepGetsItsVerdict() {
        RunResult result =
                host.run(agent, request -> checking(IS_FIXED).apply(request).maxSteps(2), DONE, FIX, DONE);

        assertThat(result.reason()).as(result.message()).contains(RunReason.VERIFIED);
    }

    @Test
    void aCheckThatOutlastsTheWallTimeLeavesTheAgentAliveWithItsToken() {
        RunResult result = host.run(
                agent,
                request -> checking("grep -q slow note.txt && sleep 13; " + IS_FIXED)
                        .apply(request)
                        .wallTime(Duration.ofSeconds(12))
                        .checkTime(Duration.ofMinutes(1)),
                command("echo slow >note.txt"),
                DONE,
                command("sleep 1.1; echo new >note.txt"),
                DONE);

        assertThat(result.reason()).as(result.message()).contains(RunReason.VERIFIED);
    }

    @Test
    void noReviewStartsOnceTheChecksTimeIsSpentButTheVerdictStillComes() {
        RunResult result = host.run(
                agent,
                request -> checking("grep -q endless note.txt && sleep 300; " + IS_FIXED)
                        .apply(request)
                        .checkTime(Duration.ofSeconds(4)),
                command("echo endless >note.txt"),
                DONE,
                FIX,
                DONE);

        assertThat(result.reason()).as(result.message()).contains(RunReason.VERIFIED);
        assertThat(lastPrompt()).contains("stopped at the end of the checks' time");
        assertThat(host.events)
                .extracting(RunEvent::type)
                .containsSubsequence(RunEvent.CHECK_STARTED, RunEvent.AGENT_FINISHED, RunEvent.CHECK_STARTED);
    }

    @Test
    void reviewsAreCounted() {
        for (int attempt = 0; attempt < 11; attempt++) {
            host.model.enqueue(command("echo " + attempt + " >note.txt"), DONE);
        }

        RunResult result = host.run(agent, checking(IS_FIXED));

        assertThat(result.reason()).as(result.message()).contains(RunReason.CHECKS_FAILED);
        assertThat(lastPrompt()).contains("still 9");
        assertThat(judgings()).isEqualTo(11);
    }

    @Test
    void theWallTimeRunsOnAfterAReview() {
        RunResult result = host.run(
                agent,
                request -> checking(IS_FIXED).apply(request).wallTime(Duration.ofSeconds(4)),
                DONE,
                command("sleep 300"));

        assertThat(result.reason()).as(result.message()).contains(RunReason.TIMED_OUT);
    }

    @Test
    @Timeout(120)
    void cancellingStopsAReviewAndDestroysItsSandbox() {
        host.model.enqueue(FIX, DONE);
        try (Rivumi rivumi = host.builder(agent).build()) {
            RunHandle run = rivumi.submit(checking("sleep 100000")
                    .apply(rivumi.request("Fix it.").file("note.txt", ""))
                    .build());

            RunResult result = run.follow(0, event -> {
                if (event.type().equals(RunEvent.CHECK_STARTED)) {
                    run.cancel();
                }
            });

            assertThat(result.reason()).contains(RunReason.CANCELLED);
            assertThat(result.cleanup()).isEqualTo(new Cleanup(true, true));
            assertThat(host.model.requestCount()).isEqualTo(2);
        }
    }

    @Test
    void aCommandCannotAskForAReview() {
        RunResult result = host.run(
                agent,
                checking(IS_FIXED),
                command("for out in /proc/[0-9]*/fd/1; do echo '{\"review\":\"\"}' >$out; done"),
                FIX,
                DONE);

        assertThat(result.reason()).as(result.message()).contains(RunReason.VERIFIED);
        assertThat(judgings()).isOne();
    }

    @Test
    void hiddenTestsJoinOnlyTheLastJudging() {
        RunResult result = host.run(
                agent,
                request -> request.file("test_open.py", test("assertNotIn('old', note)"))
                        .hiddenFile("test_secret.py", test("assertIn('unguessable', note)"))
                        .allow("note.txt")
                        .check("python3", "-m", "unittest", "discover"),
                command("echo older >note.txt"),
                DONE,
                FIX,
                DONE);

        assertThat(result.reason()).as(result.message()).contains(RunReason.CHECKS_FAILED);
        assertThat(result.checks().get(0).output()).contains("unguessable");
        assertThat(lastPrompt()).contains("test_open").doesNotContain("test_secret", "unguessable");
        assertThat(host.model.requestCount()).isEqualTo(4);
    }

    @Test
    void aCheckThatNeedsTheHiddenFilesIsNotHeldAgainstTheAgent() {
        RunResult result = host.run(
                agent,
                request -> request.hiddenFile("check.sh", IS_FIXED)
                        .hiddenFile("test_secret.py", test("assertIn('new', note)"))
                        .allow("note.txt")
                        .check("sh", "check.sh")
                        .check("python3", "-m", "unittest", "discover"),
                FIX,
                DONE);

        assertThat(result.reason()).as(result.message()).contains(RunReason.VERIFIED);
        assertThat(host.model.requestCount()).isEqualTo(2);
    }

    private static String test(String assertion) {
        return """
                import unittest
                note = open('note.txt').read()
                class T(unittest.TestCase):
                    def test_note(self): self.""" + assertion + "\n";
    }

    private static UnaryOperator<RunRequest.Builder> checking(String script) {
        return request -> request.file("check.sh", script).allow("note.txt").check("sh", "check.sh");
    }

    private static Reply restore(String path) {
        return Reply.toolCall("restore_files", Map.of("path", path));
    }

    private long judgings() {
        return host.events.stream()
                .filter(event -> event.type().equals(RunEvent.CHECK_STARTED))
                .count();
    }

    private String lastPrompt() {
        return host.model.requests().get(host.model.requestCount() - 1).body();
    }
}
