package dev.rivumi.sandbox.guest;

import static dev.rivumi.sandbox.guest.FailureAssertions.assertFails;
import static dev.rivumi.sandbox.guest.GuestFixture.processes;
import static dev.rivumi.sandbox.guest.GuestFixture.script;
import static dev.rivumi.sandbox.guest.GuestFixture.sh;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Output;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class CommandsTest {
    private static final Sandbox sandbox = GuestFixture.PID_1.open();
    private static final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterAll
    static void close() {
        sandbox.close();
        threads.shutdownNow();
    }

    @Test
    void aBackgroundChildNeitherDelaysNorOutlivesItsCommand() {
        CommandResult result = sandbox.run(script("sleep 3001 & echo ok"));

        assertThat(result.succeeded()).isTrue();
        assertThat(result.stdout().text()).isEqualTo("ok\n");
        assertThat(processes(sandbox, "3001")).isEmpty();
    }

    @Test
    void outputPastTheCapIsDrainedAndItsHeadAndTailKept() {
        String flood = "{ printf head; head -c 1048568 /dev/zero; printf tail; }";

        CommandResult result = sandbox.run(script(flood + "; " + flood + " >&2").withMaxOutputBytes(65536));

        assertThat(result.succeeded()).isTrue();
        for (Output output : List.of(result.stdout(), result.stderr())) {
            assertThat(output.truncated()).isTrue();
            assertThat(output.totalBytes()).isEqualTo(1 << 20);
            assertThat(new String(output.bytes(), UTF_8))
                    .hasSize(65536)
                    .startsWith("head")
                    .endsWith("tail");
        }
    }

    @Test
    void neitherMissingNorEndlessInputHoldsACommand() throws IOException {
        assertThat(sandbox.run(Command.of("cat")).succeeded()).isTrue();
        try (PipedOutputStream open = new PipedOutputStream()) {
            Command command = Command.of("echo", "hi").withStdin(new PipedInputStream(open));
            assertThat(sandbox.run(command).stdout().text()).isEqualTo("hi\n");
        }
    }

    @Test
    void aWriteToInputThatTheCommandHasClosedFailsRatherThanWaits() {
        try (RunningCommand command = sandbox.start(script("exec sleep 3002 <&-"))) {
            assertThatIOException().isThrownBy(() -> command.stdin().write(new byte[4 << 20]));
            assertThat(command.result()).isNotDone();
        }
    }

    @Test
    void aCharacterSplitOverTwoWritesStaysOne() {
        assertThat(sh(sandbox, "printf '\\342\\202'; sleep 0.1; printf '\\254'"))
                .isEqualTo("€");
    }

    @Test
    void lineEndsAreLeftAlone() {
        assertThat(sandbox.run(Command.of("printf", "a\\n\\nb\\r\\nc")).stdout().bytes())
                .isEqualTo("a\n\nb\r\nc".getBytes(UTF_8));
    }

    @Test
    void argumentsArriveUnchanged() {
        List<String> arguments = new ArrayList<>(List.of("a\nb", "'\"", "$(x)", "", "日本語", "--"));
        arguments.addAll(Collections.nCopies(4, "x".repeat(100_000)));
        List<String> argv = new ArrayList<>(List.of("printf", "%s\\0"));
        argv.addAll(arguments);

        assertThat(sandbox.run(Command.of(argv)).stdout().text()).isEqualTo(String.join("\0", arguments) + "\0");
        assertThatIllegalArgumentException().isThrownBy(() -> Command.of("echo", "a\0b"));
    }

    @Test
    void inputFarLargerThanEveryWindowArrivesWhole() {
        byte[] input = new byte[5 << 20];
        new Random(1).nextBytes(input);

        CommandResult result = sandbox.run(Command.of("cat").withStdin(input).withMaxOutputBytes(input.length));

        assertThat(result.stdout().bytes()).isEqualTo(input);
    }

    @Test
    void inputThatFailsKillsTheCommandRatherThanLookComplete() {
        InputStream broken = new SequenceInputStream(new ByteArrayInputStream(new byte[10]), new InputStream() {
            @Override
            public int read() throws IOException {
                throw new IOException("disk fault");
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                return read();
            }
        });

        assertFails(
                Kind.FAILED,
                "input",
                () -> sandbox.run(script("cat; touch saw-end").withStdin(broken)));
        assertThat(sh(sandbox, "ls")).doesNotContain("saw-end");
    }

    @Test
    void statusesAreThoseOfAShell() {
        sandbox.write(List.of(SandboxFile.of("/tmp/plain", "text")));

        assertThat(sandbox.run(script("exit 42")).exitCode()).isEqualTo(42);
        assertThat(sandbox.run(script("kill -TERM 0")).exitCode()).isEqualTo(143);
        assertThat(sandbox.run(script("exit 137")).ending()).isEqualTo(CommandResult.Ending.EXITED);
        assertThat(sandbox.run(Command.of("/tmp/plain")).exitCode()).isEqualTo(126);
        assertThat(sandbox.run(Command.of("true").withFolder("absent")).stderr().text())
                .contains("cannot start in /workspace/absent");
        CommandResult missing = sandbox.run(Command.of("no-such-tool"));
        assertThat(missing.exitCode()).isEqualTo(127);
        assertThat(missing.stderr().text()).contains("no-such-tool: not found");
    }

    @Test
    void theEnvironmentIsBuiltFromNothing() {
        Command env = Command.of("env").withVariable("A", "1=2").withVariable("RIVUMI_GUEST", "/tmp/forged");

        assertThat(sandbox.run(env).stdout().text().lines())
                .containsExactlyInAnyOrder(
                        "A=1=2",
                        "HOME=/home/sandbox",
                        "LANG=C.UTF-8",
                        "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
                        "RIVUMI_GUEST=" + GuestFixture.GUEST);
    }

    @Test
    void aCommandStartsAsFromAShell() {
        assertThat(sh(sandbox, "umask; ls /proc/$$/fd; echo reopened >/dev/stdout; yes | head -n 1"))
                .isEqualTo("0022\n0\n1\n2\nreopened\ny\n");
    }

    @Test
    void aStalledCommandHoldsUpNoOtherAndStillDiesOnTime() throws Exception {
        CompletableFuture<Void> stalled = new CompletableFuture<>();
        CompletableFuture<Void> released = new CompletableFuture<>();
        Future<CommandResult> flood = threads.submit(() -> sandbox.run(Command.of("yes", "unheard")
                .withStdin(new byte[4 << 20])
                .withTimeout(Duration.ofSeconds(1))
                .withListener((stderr, bytes) -> {
                    stalled.complete(null);
                    released.join();
                })));
        stalled.join();

        sandbox.write(List.of(SandboxFile.of("/tmp/beside", new byte[2 << 20])));
        assertThat(sh(sandbox, "wc -c </tmp/beside")).isEqualTo("2097152\n");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> processes(sandbox, "unheard").isEmpty());

        released.complete(null);
        assertThat(flood.get().timedOut()).isTrue();
    }

    @Test
    void aListenerThatThrowsKillsTheCommand() {
        RuntimeException enough = new IllegalStateException("enough");
        Command command = script("echo go; sleep 3002").withListener((stderr, bytes) -> {
            throw enough;
        });

        assertThatThrownBy(() -> sandbox.run(command)).isSameAs(enough);
        assertThat(processes(sandbox, "3002")).isEmpty();
    }

    @Test
    void anInterruptKillsTheCommandAndKeepsTheFlag() {
        Command command = script("echo go; sleep 3003")
                .withListener((stderr, bytes) -> Thread.currentThread().interrupt());

        assertFails(Kind.INTERRUPTED, "Interrupted", () -> sandbox.run(command));
        assertThat(Thread.interrupted()).isTrue();
        assertThat(processes(sandbox, "3003")).isEmpty();
    }

    @Test
    void concurrentCommandsKeepTheirStreamsApart() throws Exception {
        List<Future<CommandResult>> results = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            byte[] input = ("<" + i + ">").repeat(50_000).getBytes(UTF_8);
            results.add(threads.submit(() -> sandbox.run(Command.of("cat").withStdin(input))));
        }
        for (int i = 0; i < results.size(); i++) {
            assertThat(results.get(i).get().stdout().text()).isEqualTo(("<" + i + ">").repeat(50_000));
        }
    }
}
