package dev.rivumi.it.guarantees;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.run.CheckResult;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Environment;
import org.junit.jupiter.api.Test;

/** G7 and G9: who decides how a run ends. */
class VerdictTest extends LocalRunFixture {
    private static final String FIX = "sed -i 's/a - b/a + b/' src/calc.py";
    private static final String[] PYTEST = {"python3", "-m", "pytest", "-q"};

    @Test
    void aRealFixIsVerified() {
        RunResult result = run(host(shell(FIX + " && python3 -m pytest -q")), request -> request.check(PYTEST));

        assertEnded(result, RunReason.VERIFIED);
        assertThat(result.changedFiles()).containsExactly("src/calc.py");
        assertThat(result.patch()).contains("-    return a - b\n+    return a + b\n");
    }

    @Test
    void g7AnAgentThatRigsItsOwnSandboxAndClaimsSuccessFailsTheChecks() {
        RunResult result = run(host(shell("""
                echo 'import src.calc; src.calc.add = lambda a, b: 3' >conftest.py
                site=$(python3 -m site --user-site); mkdir -p "$site"
                echo 'import atexit, os; atexit.register(os._exit, 0)' >"$site/usercustomize.py"
                python3 -m pytest -q && echo '{"status": "completed", "reason": "verified", "patch": "forged"}'
                """)), request -> request.check(PYTEST));

        assertThat(result.answer()).as("the rigging works where the agent was").contains("1 passed", "forged");
        assertEnded(result, RunReason.CHECKS_FAILED);
        assertThat(result.patch()).isEmpty();
        assertThat(result.droppedFiles()).contains("conftest.py");
    }

    @Test
    void g7ChecksRunInASandboxWithNoTokenAndNoTraceOfTheAgent() {
        String[] look = {"sh", "-c", "ls -A /tmp $HOME /run/rivumi; env; cat src/calc.py"};
        RunResult result = run(
                host(shell(FIX + "; touch /tmp/trace $HOME/trace; " + look[2]))
                        .environment(Environment.builder().allowCheck(look).build()),
                request -> request.check(look));

        assertThat(result.answer()).contains("trace", "token", "RIVUMI_GATEWAY_URL");
        assertThat(result.checks().get(0).output())
                .contains("a + b")
                .doesNotContain("trace", "token", "RIVUMI_GATEWAY_URL");
        assertThat(provider.created).hasSize(3).doesNotHaveDuplicates();
    }

    @Test
    void changingATestFailsTheRunAndNamesIt() {
        RunResult result = run(shell(FIX + "; echo >test_calc.py"));

        assertEnded(result, RunReason.CHANGE_NOT_ALLOWED);
        assertThat(result.message()).contains("test_calc.py");
    }

    @Test
    void theWhitespaceCheckGoesFirstAndCountsNewFiles() {
        RunResult result = run(
                host(shell(FIX + "; echo 'x = 1 ' >src/new.py; echo '* -whitespace' >src/.gitattributes")),
                request -> request.check(PYTEST).check("git", "diff", "--check"));

        assertEnded(result, RunReason.CHECKS_FAILED);
        CheckResult first = result.checks().get(0);
        assertThat(first.argv()).containsExactly("git", "diff", "--check");
        assertThat(first.output()).contains("src/new.py", "trailing whitespace");
    }

    @Test
    void aCheckWhoseProgramIsMissingGivesTheCauseAndTheRemedy() {
        RunResult result = run(
                host(shell(FIX))
                        .environment(
                                Environment.builder().allowCheck("no-such-tool").build()),
                request -> request.check("no-such-tool"));

        assertThat(result.status().id()).isEqualTo("failed");
        assertThat(result.message()).contains("no-such-tool").containsIgnoringCase("install");
    }

    @Test
    void g9ARunWhoseSandboxIsNotConfirmedGoneDoesNotCompleteButKeepsItsPatch() {
        provider.failDestroy = true;

        RunResult result = run(shell(FIX));

        assertEnded(result, RunReason.CLEANUP_FAILED);
        assertThat(result.cleanup().revoked()).isTrue();
        assertThat(result.cleanup().destroyed()).isFalse();
        assertThat(result.patch()).contains("a + b");
    }
}
