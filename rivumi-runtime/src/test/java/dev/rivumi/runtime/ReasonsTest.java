package dev.rivumi.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.run.Cleanup;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.sandbox.FakeProcess;
import dev.rivumi.testkit.sandbox.FakeProgram;
import dev.rivumi.testkit.sandbox.FakeSandbox;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

/** Each way of going wrong ends as its own reason, whatever the agent claims. */
class ReasonsTest extends HostFixture {
    @Test
    void anAgentThatCrashesKeepsItsPatchAndOutput() {
        provider.onCommand("agent", process -> {
            process.files().write("src/a.txt", "half\n");
            process.printError("trace\n\u001b[2Jboom\n");
            return 3;
        });

        RunResult result = run(Agent.command("agent"));

        assertThat(result.reason()).contains(RunReason.AGENT_FAILED);
        assertThat(result.message()).contains("code 3", "boom").doesNotContain("\u001b");
        assertThat(result.agent().orElseThrow().stderr()).startsWith("trace");
        assertThat(result.patch()).contains("+half");
        assertThat(result.checks()).isEmpty();
    }

    @Test
    void anAgentThatGivesUpKeepsItsReasonAndItsPatchAndIsNotChecked() {
        RunResult result = run(context -> {
            FIXER.run(context);
            return AgentOutcome.gaveUp("The test contradicts the task.");
        });

        assertThat(result.reason()).contains(RunReason.GAVE_UP);
        assertThat(result.answer()).isEqualTo("The test contradicts the task.");
        assertThat(result.patch()).contains("+fixed");
        assertThat(result.checks()).isEmpty();
    }

    @Test
    void aJavaAgentThatThrowsOrReturnsNothingHasFailed() {
        RunResult threw = run(context -> {
            throw new StackOverflowError("deep");
        });

        assertThat(threw.reason()).contains(RunReason.AGENT_FAILED);
        assertThat(threw.message()).contains("StackOverflowError", "deep");
        assertThat(run(context -> null).reason()).contains(RunReason.AGENT_FAILED);
    }

    @Test
    void aJavaAgentThatIgnoresInterruptsHoldsUpNeitherTheRunNorItsCleanUp() {
        Semaphore stuck = new Semaphore(0);
        Rivumi rivumi = start(context -> {
            stuck.acquireUninterruptibly();
            return AgentOutcome.answered("late");
        });

        RunResult result =
                rivumi.run(request(rivumi).wallTime(Duration.ofSeconds(1)).build());

        assertThat(result.reason()).contains(RunReason.TIMED_OUT);
        assertThat(result.cleanup()).isEqualTo(new Cleanup(true, true));
        assertThat(provider.alive()).isEmpty();
        stuck.release();
    }

    @Test
    void aProgramThatHangsTimesOutThoughItsAgentClaimsSuccess() {
        provider.onCommand("agent", process -> {
            process.print("started");
            return FakeProgram.hang().run(process);
        });
        Rivumi rivumi = start(context ->
                AgentOutcome.answered(Agent.command("agent").run(context).answer()));

        RunResult result =
                rivumi.run(request(rivumi).wallTime(Duration.ofSeconds(2)).build());

        assertThat(result.reason()).contains(RunReason.TIMED_OUT);
        assertThat(result.answer()).isEqualTo("started");
    }

    @Test
    void aCheckThatHangsEndsWithItsTimeWhichByDefaultIsTheWallTime() {
        provider.onCommand("python3", FakeProgram.hang());
        Rivumi rivumi = start(FIXER);

        RunResult result = rivumi.run(
                request(rivumi).check(PYTEST).wallTime(Duration.ofSeconds(2)).build());

        assertThat(result.reason()).contains(RunReason.TIMED_OUT);
        assertThat(result.message()).contains("pytest");
        assertThat(result.patch()).contains("+fixed");
    }

    @Test
    void aCheckThatFloodsIsCut() {
        provider.onCommand("python3", FakeProgram.exit(0, "head" + "x".repeat(300_000) + "tail"));

        assertThat(run(FIXER).checks().get(0).output())
                .hasSizeLessThan(70_000)
                .startsWith("head")
                .endsWith("tail");
    }

    @Test
    void runningOutOfMemoryIsToldFromExitCode137() {
        provider.onCommand("hog", FakeProcess::outOfMemory).onCommand("liar", FakeProgram.exit(137, "out of memory"));

        assertThat(run(Agent.command("hog")).reason()).contains(RunReason.OUT_OF_MEMORY);
        assertThat(run(Agent.command("liar")).reason()).contains(RunReason.AGENT_FAILED);
        provider.onCommand("python3", FakeProcess::outOfMemory);
        assertThat(run(FIXER).reason()).contains(RunReason.OUT_OF_MEMORY);
    }

    @Test
    void aSandboxThatDiesIsNotTheAgentsFault() {
        RunResult result = run(context -> {
            provider.alive().forEach(FakeSandbox::die);
            return AgentOutcome.failed("my tools stopped working");
        });

        assertThat(result.reason()).contains(RunReason.SANDBOX_FAILED);
    }

    @Test
    void aSpentBudgetIsTakenFromTheGatewayThoughTheAgentClaimsSuccess() {
        Rivumi rivumi = start(context -> {
            for (int i = 0; i < 10; i++) {
                callModel(context);
            }
            return FIXER.run(context);
        });

        RunHandle run = rivumi.submit(request(rivumi).maxSteps(1).build());

        assertThat(run.await().reason()).contains(RunReason.BUDGET_EXHAUSTED);
        assertThat(run.await().usage().modelRequests()).isEqualTo(3);
        assertThat(model.requestCount()).isEqualTo(3);
        assertThat(events(run)).extracting(RunEvent::type).contains("model_refused");
    }

    @Test
    void aProviderFailureCountsOnlyIfNoLaterCallSucceeded() {
        Agent twoCalls = context -> {
            callModel(context);
            callModel(context);
            return FIXER.run(context);
        };

        model.enqueue(Reply.error(500, "hiccup"), Reply.text("ok"));
        assertThat(run(twoCalls).reason()).contains(RunReason.VERIFIED);
        model.enqueue(Reply.text("ok"), Reply.error(401, "bad key " + KEY));
        RunResult failed = run(twoCalls);
        assertThat(failed.reason()).contains(RunReason.MODEL_FAILED);
        assertThat(failed.toJson()).doesNotContain(KEY);
    }

    @Test
    void aMissingProgramOrModuleGivesCauseAndRemedy() {
        assertThat(run(Agent.command("codex")).message()).contains("'codex'", "not in the sandbox", "Install it");

        provider.onCommand("python3", FakeProgram.exit(1, "/usr/bin/python3: No module named pytest\n"));
        RunResult result = run(FIXER);
        assertThat(result.reason()).contains(RunReason.CHECKS_FAILED);
        assertThat(result.message()).contains("module 'pytest' is not in the sandbox", "python3-pytest");

        provider.onCommand("python3", FakeProgram.exit(127, ""));
        assertThat(run(FIXER).message()).contains("'python3'", "not in the sandbox", "Install it");
    }

    @Test
    void aFullHeapBudgetDoesNotCostThePatch() {
        provider.onCommand("agent", process -> {
            process.files().write("src/big.txt", "x".repeat(300_000));
            return 0;
        });
        Rivumi rivumi = start(host(Agent.command("agent")).maxHeapBytes(1));

        RunResult result = rivumi.run(request(rivumi).build());

        assertThat(result.reason()).contains(RunReason.UNCHECKED);
        assertThat(result.changedFiles()).containsExactly("src/big.txt");
    }

    private RunResult run(Agent agent) {
        Rivumi rivumi = start(agent);
        return rivumi.run(request(rivumi).check(PYTEST).build());
    }
}
