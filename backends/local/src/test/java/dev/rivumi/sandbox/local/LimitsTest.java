package dev.rivumi.sandbox.local;

import static dev.rivumi.sandbox.local.LocalSandboxes.assertFails;
import static dev.rivumi.sandbox.local.LocalSandboxes.script;
import static dev.rivumi.sandbox.local.LocalSandboxes.sh;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.CommandResult.Ending;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest {
    private static final Command TOUCH_256_MIB = Command.of("python3", "-c", "b'x' * (256 << 20)");

    private static final SandboxProvider withCgroups = LocalSandboxes.provider();
    private static final SandboxProvider withRlimits = LocalSandboxes.provider(Map.of("cgroup", "none"));

    @AfterAll
    static void close() {
        withCgroups.close();
        withRlimits.close();
    }

    @Test
    void onlyTheMemoryLimitIsOutOfMemoryAndTheSandboxOutlivesIt() {
        try (Sandbox sandbox = with64MiB()) {
            assertThat(sandbox.run(TOUCH_256_MIB).ending()).isEqualTo(Ending.OUT_OF_MEMORY);
            assertThat(sandbox.run(script("exit 137")).ending()).isEqualTo(Ending.EXITED);
            assertThat(sandbox.run(script("kill -KILL $$")).ending()).isEqualTo(Ending.EXITED);
            assertThat(sandbox.run(script("python3 -c \"b'x' * (256 << 20)\"; exit 1"))
                            .outOfMemory())
                    .isTrue();
            assertThat(sandbox.run(script("python3 -c \"b'x' * (256 << 20)\"; exit 0"))
                            .succeeded())
                    .isTrue();
        }
    }

    @Test
    void filesCanStillBeCollectedAfterACommandHasFilledTheMemoryWithThem() {
        try (Sandbox sandbox = with64MiB()) {
            sandbox.write(List.of(SandboxFile.of("work", "kept")));

            assertThat(sandbox.run(script("cat /dev/zero >/tmp/fill")).outOfMemory())
                    .isTrue();

            sandbox.killAll();
            assertThat(sandbox.walk(".", path -> true, 10)).hasSize(1);
            assertThat(sandbox.read("work", 4)).asString(UTF_8).isEqualTo("kept");
        }
    }

    @Test
    void aSandboxThatDiesOfItsMemoryLimitSaysSo() {
        try (Sandbox sandbox = with64MiB()) {
            List<SandboxFile> tooMuch = List.of(SandboxFile.of("big", new byte[80 << 20]));

            assertFails(Kind.OUT_OF_MEMORY, "64 MiB", () -> sandbox.write(tooMuch));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aForkBombIsCappedAndEndsOnTime(boolean cgroups) {
        SandboxSpec spec = SandboxSpec.builder().maxProcesses(32).cpus(0.5).build();
        try (Sandbox sandbox = (cgroups ? withCgroups : withRlimits).create(spec)) {
            // Only a cap that was seen to hold is trusted with the bomb.
            assertThat(Integer.parseInt(sh(sandbox, """
                    python3 -c 'import os, time
                    for n in range(100):
                        try: os.fork() or time.sleep(600)
                        except BlockingIOError: break
                    print(n, end="")'
                    """))).isBetween(24, 32);

            CommandResult bomb = sandbox.run(Command.of("python3", "-c", """
                    import os
                    while True:
                        try: os.fork() or os.setsid()
                        except OSError: pass
                    """).withTimeout(Duration.ofMillis(500)));

            assertThat(bomb.timedOut()).isTrue();
            assertThat(sh(sandbox, "set -- /proc/[0-9]*; echo $#")).isEqualTo("3\n");
        }
    }

    @Test
    void aFullDiskFailsTheCommandAndNothingElse() {
        try (Sandbox sandbox =
                withCgroups.create(SandboxSpec.builder().diskBytes(4 << 20).build())) {
            for (String folder : List.of("/workspace", "/tmp", "/home/sandbox", "/dev/shm", "/run/rivumi")) {
                assertThat(sh(sandbox, "head -c 5000000 /dev/zero >" + folder + "/fill"))
                        .contains("No space left");
            }
            assertThat(sh(sandbox, "rm fill && echo freed >file && cat file")).isEqualTo("freed\n");
        }
    }

    @Test
    void aFloodOfEmptyFilesIsStoppedAndCanBeCleared() {
        try (Sandbox sandbox =
                withRlimits.create(SandboxSpec.builder().diskBytes(4 << 20).build())) {
            CommandResult flood = sandbox.run(script("mkdir d; cd d; seq 390000 | xargs touch"));

            assertThat(flood.exitCode()).isEqualTo(137);
            assertThat(flood.stderr().text()).contains("over 100000 files");
            assertThat(sh(sandbox, "rm -r d && echo cleared")).isEqualTo("cleared\n");
        }
    }

    private static Sandbox with64MiB() {
        assumeTrue(withCgroups.probe().protections().contains(Protection.MEMORY_LIMIT), "needs a memory cgroup");
        return withCgroups.create(SandboxSpec.builder().memoryBytes(64 << 20).build());
    }
}
