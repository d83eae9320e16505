package dev.rivumi.agent;

import static dev.rivumi.agent.AgentFixture.DONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.testkit.model.Fault;
import dev.rivumi.testkit.model.Reply;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a result says when a provider is slow or busy, or an answer is long. */
class RunEndingsTest {
    private static final Agent AGENT = Agents.bundled().withPlacement(Placement.BESIDE);

    @AutoClose
    private final AgentFixture host = new AgentFixture();

    @Test
    void aSilentCallIsCutAndAskedAgainWithinTheWallTime() {
        RunResult result = host.run(
                AGENT,
                request -> request.wallTime(Duration.ofSeconds(40)),
                DONE.withFault(Fault.stall(Fault.Point.BEFORE_HEADERS)),
                DONE);

        assertThat(result.answer()).as(result.message()).isEqualTo("Done.");
        assertThat(host.progress).anyMatch(line -> line.contains("127.0.0.1 was silent"));
    }

    @Test
    void rateLimitsSpendNoStep() {
        Reply busy = Reply.error(429, "Slow down").withHeader("retry-after-ms", "1");

        RunResult result = host.run(AGENT, request -> request.maxSteps(1), busy, busy, busy, busy, busy, DONE);

        assertThat(result.answer()).as(result.message()).isEqualTo("Done.");
        assertThat(result.usage().modelRequests()).isOne();
    }

    @Test
    void aProviderThatIsBusyForLongerThanTheRunIsBlamed() {
        RunResult result = host.run(AGENT, Reply.error(429, "Slow down").withHeader("retry-after", "3600"));

        assertThat(result.reason()).contains(RunReason.MODEL_FAILED);
        assertThat(result.message()).contains("429");
    }

    @Test
    void aCommandsAnswerIsWholeUpToItsCapAndMarkedBeyondIt() {
        assertThat(answerOf(90_000)).hasSize(90_002).startsWith("{0").endsWith("0}");
        assertThat(answerOf(300_000)).hasSizeLessThan(101_000).contains("characters omitted");
    }

    private String answerOf(int digits) {
        return host.run(Agent.command(List.of("sh", "-c", "printf '{%0" + digits + "d}' 0")))
                .answer();
    }
}
