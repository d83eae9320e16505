package dev.rivumi.it.durability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.agent.Agents;
import dev.rivumi.agent.Placement;
import dev.rivumi.request.SourceFile;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.testkit.model.Fault;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real signals to a host in another JVM, on the local backend. */
@Timeout(180)
class SignalTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @TempDir
    Path folder;

    @Test
    void sigtermDuringALongRunKeepsTheWork() throws Exception {
        String store = folder.resolve("state").toString();
        String firstLeg = "echo one > many/0; rm -r old; echo file > old; rm many/1; ln -s 0 many/link;"
                + " mkdir out; echo plan > out/notes";
        String secondLeg = "grep -q resuming \"$RIVUMI_TASK_FILE\" && cat out/notes > plan.txt";
        try (ScriptedModel model = ScriptedModel.start(
                        command(firstLeg), Reply.text("late").withFault(Fault.stall(Fault.Point.BEFORE_HEADERS)));
                SandboxProvider local = Hosts.local(folder)) {
            String url = model.baseUrl().toString();
            Rivumi.Builder next = Hosts.builder(local, url).stateFolder(Path.of(store));
            try (Rivumi front = next.build();
                    ChildJvm leaving = new ChildJvm(folder, SignalledHost.class, store, url, "BESIDE")) {
                // So many files are given to a sandbox as a layer, below the saved work.
                RunHandle run = front.submit(front.request("Change it.")
                        .files(IntStream.range(0, 100)
                                .mapToObj(i -> SourceFile.text("many/" + i, "old\n"))
                                .toList())
                        .file("old/deep/file", "gone\n")
                        .file(".gitignore", "out/\n")
                        .allow("**")
                        .build());
                model.awaitRequests(2, PATIENCE);

                leaving.signal("TERM");
                leaving.awaitExit();

                assertThat(run.current().status()).as(leaving.log()).isEqualTo(RunStatus.QUEUED);
                assertThat(Hosts.sandboxIds(local)).isEmpty();
                try (Rivumi resuming =
                        next.agent(Agent.command("sh", "-c", secondLeg)).build()) {
                    RunResult result = run.await();
                    assertThat(result.reason()).as(result.message()).contains(RunReason.UNCHECKED);
                    assertThat(result.changedFiles())
                            .containsExactly("many/0", "many/1", "many/link", "old", "old/deep/file", "plan.txt");
                    assertThat(result.patch()).contains("-old\n+one\n", "+plan\n");
                    assertThat(result.usage().modelRequests()).isEqualTo(2);
                }
            }
        }
    }

    @Test
    void theBundledAgentIsToldThatItIsResumingAndFindsItsFiles() throws Exception {
        try (ScriptedModel model = ScriptedModel.start(
                                command("echo first > a.txt"),
                                Reply.text("late").withFault(Fault.stall(Fault.Point.BEFORE_HEADERS)),
                                command("cat a.txt > b.txt"))
                        .otherwise(Reply.text("done"));
                SandboxProvider local = Hosts.local(folder)) {
            Rivumi.Builder host = Hosts.builder(local, model.baseUrl().toString())
                    .agent(Agents.bundled().withPlacement(Placement.BESIDE))
                    .stateFolder(folder.resolve("state"))
                    .drainTimeout(Duration.ZERO);
            String id;
            try (Rivumi leaving = host.build()) {
                id = leaving.submit(
                                leaving.request("Write both.").allow("*.txt").build())
                        .id();
                model.awaitRequests(2, PATIENCE);
            }
            try (Rivumi restarted = host.build()) {
                RunResult result = restarted.find(id).orElseThrow().await();

                assertThat(result.changedFiles()).as(result.message()).containsExactly("a.txt", "b.txt");
                assertThat(result.patch()).endsWith("+first\n");
                assertThat(model.requests().get(0).body()).doesNotContain("You are resuming");
                assertThat(model.requests().get(2).body()).contains("Write both.", "You are resuming");
            }
        }
    }

    @Test
    void aLoneRunThatIsStoppedForLongerThanItsLeaseGoesOnAndIsGivenTheTimeBack() throws Exception {
        goesOnAfter(Duration.ofSeconds(3), PATIENCE);
    }

    @Test
    @Tag("hosts")
    void aLoneRunThatIsStoppedForLongerThanItsWallTimeAndItsTokenGoesOn() throws Exception {
        goesOnAfter(Duration.ofSeconds(45), Duration.ofSeconds(40));
    }

    private void goesOnAfter(Duration pause, Duration wallTime) throws Exception {
        try (ScriptedModel model = ScriptedModel.start(command("sleep 0.5"))
                        .otherwise(Reply.from(call -> call.body().contains("a.txt; :")
                                ? Reply.text("done")
                                : command("echo new > a.txt; :")));
                ChildJvm host = new ChildJvm(
                        folder, SignalledHost.class, "", model.baseUrl().toString(), "INSIDE", wallTime.toString())) {
            model.awaitRequests(1, PATIENCE);

            host.signal("STOP");
            Thread.sleep(pause.toMillis());
            host.signal("CONT");

            host.awaitReports("ended", 1);
            assertThat(host.reports("ended")).as(host.log()).containsExactly(List.of("unchecked", "[a.txt]", "0"));
            assertThat(Duration.parse(host.reports("postponed").get(0).get(0))).isGreaterThan(pause.dividedBy(2));
            assertThat(host.finish()).isZero();
        }
    }

    private static Reply command(String line) {
        return Reply.toolCall("run_command", Map.of("command", line));
    }
}
