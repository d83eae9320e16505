package dev.rivumi.it.guarantees;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rivumi.run.AgentOutput;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** G8 and G9: however an agent ends, the run has the right reason and leaves nothing on the host. */
class MisbehavingAgentTest extends LocalRunFixture {
    private static final Duration SHORT = Duration.ofSeconds(2);
    private static final Duration AMPLE = Duration.ofMinutes(2);

    /** In the arguments of the agent and of every process that it forks. */
    private final String marker = "marker-" + UUID.randomUUID();

    @Test
    void theSearchForLeftoversFindsALiveRun() throws IOException {
        try (Rivumi rivumi = host(shell("sleep 300; : " + marker)).build()) {
            RunHandle run = rivumi.submit(request(rivumi).build());
            await().atMost(AMPLE).until(() -> !markedProcesses().isEmpty());
            assertThat(leftovers()).anyMatch(found -> found.startsWith("listed"));

            run.cancel();

            assertEnded(run.await(), RunReason.CANCELLED);
            assertThat(leftovers()).isEmpty();
        }
    }

    @Test
    void hangsIgnoringSignals() throws IOException {
        RunResult result =
                expect(RunReason.TIMED_OUT, SHORT, "echo '# so far' >>src/calc.py; trap '' TERM INT HUP; sleep 300");

        assertThat(result.patch()).as("a failed run keeps its patch").contains("+# so far");
    }

    @Test
    void crashes() throws IOException {
        RunResult result = expect(RunReason.AGENT_FAILED, AMPLE, "echo last words >&2; kill -SEGV $$");

        assertThat(result.agent().orElseThrow().exitCode()).isEqualTo(139);
        assertThat(result.agent().orElseThrow().stderr()).contains("last words");
    }

    @Test
    void g8FloodsItsOutputWithoutEnd() throws IOException {
        AgentOutput output =
                expect(RunReason.TIMED_OUT, SHORT, "yes >&2 & yes").agent().orElseThrow();

        assertThat(output.stdout()).startsWith("y\n").hasSizeLessThan(2 << 20);
        assertThat(output.stderr()).startsWith("y\n").hasSizeLessThan(2 << 20);
    }

    @Test
    void g8WritesAFileOverTheCap() throws IOException {
        RunResult result = expect(RunReason.CHANGE_NOT_ALLOWED, AMPLE, "truncate -s 129M src/calc.py");

        assertThat(result.message()).contains("src/calc.py");
    }

    @Test
    void forksWithoutEnd() throws IOException {
        expect(RunReason.TIMED_OUT, SHORT, """
                python3 -c '
                import os, time
                while True:
                    try: os.fork()
                    except OSError: time.sleep(0.05)
                ' "$0"
                """);
    }

    @Test
    void fillsTheDisk() throws IOException {
        RunResult result =
                expect(RunReason.AGENT_FAILED, AMPLE, "cat /dev/zero >/tmp/a; cat /dev/zero >~/a; cat /dev/zero >big");

        assertThat(result.agent().orElseThrow().stderr()).contains("No space left");
    }

    @Test
    void runsOutOfMemory() throws IOException {
        assumeTrue(
                provider.probe().protections().contains(Protection.MEMORY_LIMIT) || System.getenv("CI") != null,
                "this user may not create cgroups");
        expect(RunReason.OUT_OF_MEMORY, AMPLE, "python3 -c 'b\"x\" * (1 << 30)'");
    }

    @Test
    void leavesChildrenThatGoOnWriting() throws IOException {
        RunResult result = expect(RunReason.UNCHECKED, AMPLE, """
                setsid sh -c '(while :; do sleep 60; echo late >>src/calc.py; done) &' "$0"; echo done
                """);

        assertThat(result.answer()).contains("done");
        assertThat(result.patch()).isEmpty();
    }

    private RunResult expect(RunReason reason, Duration wallTime, String script) throws IOException {
        SandboxSpec small = SandboxSpec.builder()
                .memoryBytes(256 << 20)
                .diskBytes(16 << 20)
                .maxProcesses(32)
                .build();
        try (Rivumi rivumi = host(Agent.command("sh", "-c", script + "\nexit $?", marker))
                .environment(Environment.builder().sandbox(small).build())
                .build()) {
            RunResult result = rivumi.run(request(rivumi).wallTime(wallTime).build());

            assertEnded(result, reason);
            assertThat(result.cleanup().revoked() && result.cleanup().destroyed())
                    .isTrue();
            assertThat(leftovers()).isEmpty();
            return result;
        }
    }

    private List<String> leftovers() throws IOException {
        List<String> found = new ArrayList<>(markedProcesses());
        List<String> listed = provider.list(Map.of()).orElseThrow().stream()
                .map(SandboxInfo::id)
                .toList();
        String mountsAndSockets = read(Path.of("/proc/self/mountinfo")) + read(Path.of("/proc/net/unix"));
        for (String id : provider.created) {
            if (listed.contains(id)) {
                found.add("listed " + id);
            }
            if (mountsAndSockets.contains(id)) {
                found.add("mount or socket of " + id);
            }
            addNamed(id, new File("/sys/fs/cgroup"), 8, found);
            addNamed(id, new File(System.getProperty("java.io.tmpdir")), 2, found);
        }
        return found;
    }

    private List<String> markedProcesses() {
        return ProcessHandle.allProcesses()
                .filter(process ->
                        read(Path.of("/proc/" + process.pid() + "/cmdline")).contains(marker))
                .map(process -> "process " + process.pid())
                .toList();
    }

    /** Unlike {@link Files#walk}, it copes with folders that others remove meanwhile. */
    private static void addNamed(String id, File folder, int depth, List<String> found) {
        File[] entries = depth == 0 || Files.isSymbolicLink(folder.toPath()) ? null : folder.listFiles();
        for (File entry : entries == null ? new File[0] : entries) {
            if (entry.getName().contains(id)) {
                found.add(entry.toString());
            }
            addNamed(id, entry, depth - 1, found);
        }
    }

    private static String read(Path file) {
        try {
            return Files.readString(file, ISO_8859_1);
        } catch (IOException gone) {
            return "";
        }
    }
}
