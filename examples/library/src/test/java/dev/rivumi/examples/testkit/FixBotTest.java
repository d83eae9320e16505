package dev.rivumi.examples.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.run.RunReason;
import dev.rivumi.testkit.FakeRuns;
import dev.rivumi.testkit.RivumiExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

// snippet runs
@ExtendWith(RivumiExtension.class)
class FixBotTest {
    @Test
    void proposesOnlyAVerifiedPatch(FakeRuns runs) {
        runs.enqueue(
                FakeRuns.result(RunReason.CHECKS_FAILED).patch("bad").build(),
                FakeRuns.result(RunReason.VERIFIED).patch("good").build());
        FixBot bot = new FixBot(runs);

        assertThat(bot.propose("calc.py", "def add(")).isEmpty();
        assertThat(bot.propose("calc.py", "def add(")).contains("good");
        assertThat(runs.requests().get(0).checks()).hasSize(1);
    }
}
// end snippet
