package dev.rivumi.it.projects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Rivumi;
import java.util.ArrayList;
import java.util.List;

/** What must hold for every preset. */
abstract class PresetFixture extends ProjectFixture {
    /** Returns an agent that fixes {@code a - b} in a file, and then runs a script. */
    static Agent fixing(String file, String script) {
        return Agent.command(sh("sed -i 's/a - b/a + b/' " + file + "; " + script));
    }

    /** The checks fail before the fix and pass after it. A second run, with other sources, reuses all and fetches nothing. */
    static RunResult assertFixedTwice(
            Rivumi rivumi, RunRequest.Builder request, String newSource, PrivateRepository upstream) {
        RunResult first = rivumi.run(request.mustFailFirst().build());
        assertEnded(first, RunReason.VERIFIED);
        assertThat(first.changedFiles()).hasSize(1);
        assertThat(upstream.takeRequests()).isNotEmpty();

        List<RunEvent> events = new ArrayList<>();
        assertEnded(rivumi.run(request.file(newSource, "\n").build(), events::add), RunReason.VERIFIED);
        assertThat(events)
                .filteredOn(event -> event.type().equals(RunEvent.SETUP))
                .extracting(event -> event.attributes().get("state"))
                .containsExactly("reused");
        assertThat(upstream.takeRequests()).isEmpty();
        return first;
    }
}
