package dev.rivumi.testkit.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.testkit.ManualClock;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class FakeProviderTest {
    private final ManualClock clock = ManualClock.create();
    private final FakeProvider provider = new FakeProvider(clock);
    private final SandboxSpec spec = SandboxSpec.builder().id("one").build();

    @Test
    void aProgramSeesAndChangesItsSandbox() {
        provider.onCommand("edit", process -> {
            String input = new String(process.stdin().readAllBytes(), UTF_8);
            String old = process.files().text("run.sh");
            process.files()
                    .write(
                            "run.sh",
                            old
                                    + input
                                    + process.variables().get("NAME")
                                    + process.argv().get(1));
            process.files().delete("old");
            process.files().makeFifo("pipe");
            process.printError("done");
            return 3;
        });
        FakeSandbox sandbox = provider.create(spec);
        sandbox.write(List.of(SandboxFile.of("run.sh", "a").withMode(0755), SandboxFile.of("old/file", "")));
        CommandResult result = sandbox.run(
                Command.of("edit", "d").withStdin("b".getBytes(UTF_8)).withVariable("NAME", "c"));

        assertThat(result.exitCode()).isEqualTo(3);
        assertThat(result.stderr().text()).isEqualTo("done");
        assertThat(sandbox.walk(".", folder -> true, 10))
                .containsExactly(
                        FileInfo.of("pipe", FileInfo.Type.SPECIAL, 0, 0644, ""),
                        FileInfo.of("run.sh", FileInfo.Type.FILE, 4, 0755, ""));
        sandbox.close();
        assertThat(sandbox.files().text("/workspace/run.sh")).isEqualTo("abcd");
        assertThat(sandbox.commands()).map(Command::argv).containsExactly(List.of("edit", "d"));
    }

    @Test
    void theLatestMatchingScriptWinsAndAnUnscriptedProgramIsMissing() {
        provider.onCommand("git", FakeProgram.exit(0, "any"))
                .onCommand(List.of("git", "diff"), FakeProgram.exit(2, "diff"));
        Sandbox sandbox = provider.create(spec);
        assertThat(sandbox.run(Command.of("git")).stdout().text()).isEqualTo("any");
        assertThat(sandbox.run(Command.of("git", "diff", "--check")).exitCode()).isEqualTo(2);
        assertThat(sandbox.run(Command.of("mvn")).exitCode()).isEqualTo(127);
    }

    @Test
    void outputIsCappedAndReachesAListenerInAwkwardPieces() {
        provider.onCommand("say", FakeProgram.exit(0, "€€€€"));
        Sandbox sandbox = provider.create(spec);
        ByteArrayOutputStream heard = new ByteArrayOutputStream();
        StringBuilder naive = new StringBuilder();
        CommandResult result =
                sandbox.run(Command.of("say").withMaxOutputBytes(6).withListener((stderr, bytes) -> {
                    heard.writeBytes(bytes);
                    naive.append(new String(bytes, UTF_8));
                }));
        assertThat(result.stdout().bytes()).isEqualTo("€€".getBytes(UTF_8));
        assertThat(heard.toString(UTF_8)).isEqualTo("€€€€").isNotEqualTo(naive.toString());

        RuntimeException failure = new IllegalStateException();
        assertThatThrownBy(() -> sandbox.run(Command.of("say").withListener((stderr, bytes) -> {
                    throw failure;
                })))
                .isSameAs(failure);
    }

    @Test
    void aProgramCanTimeOutCrashOrRunOutOfMemory() {
        provider.onCommand("hang", FakeProgram.hang())
                .onCommand("hog", FakeProcess::outOfMemory)
                .onCommand("crash", process -> process.files().bytes("missing").length);
        Sandbox sandbox = provider.create(spec);
        assertThat(sandbox.run(Command.of("hang").withTimeout(Duration.ofMillis(1))))
                .matches(CommandResult::timedOut);
        assertThat(sandbox.run(Command.of("hog"))).matches(CommandResult::outOfMemory);
        assertThat(sandbox.run(Command.of("crash")).stderr().text()).contains("missing does not exist");
    }

    @Test
    void aRunningCommandEndsWithKillAllAndFailsWhenItsSandboxDies() throws Exception {
        assertThat(whileRunning(Sandbox::killAll).join().exitCode()).isEqualTo(137);
        assertThatThrownBy(whileRunning(FakeSandbox::dieOutOfMemory)::join)
                .cause()
                .hasFieldOrPropertyWithValue("kind", Kind.OUT_OF_MEMORY);
        assertThatThrownBy(whileRunning(FakeSandbox::die)::join).cause().hasFieldOrPropertyWithValue("kind", Kind.GONE);
        assertThat(provider.alive()).hasSize(3);
    }

    @Test
    void aProgramReachesTheHostThroughTheTunnelUntilTheSandboxEnds() throws Exception {
        provider.onCommand("ask", process -> {
            HttpRequest request = HttpRequest.newBuilder(
                            URI.create(process.argv().get(1)))
                    .POST(HttpRequest.BodyPublishers.ofString("{}"))
                    .build();
            process.print(HttpClient.newHttpClient()
                    .send(request, HttpResponse.BodyHandlers.ofString())
                    .body());
            return 0;
        });
        try (ScriptedModel model = ScriptedModel.start(Reply.text("hello"))) {
            Sandbox sandbox = provider.create(spec);
            InetSocketAddress address = sandbox.tunnel(() -> SocketChannel.open(new InetSocketAddress(
                    model.origin().getHost(), model.origin().getPort())));
            String url = "http://127.0.0.1:" + address.getPort() + "/v1/messages";
            assertThat(sandbox.run(Command.of("ask", url)).stdout().text()).contains("hello");
            try (Socket open = new Socket(address.getAddress(), address.getPort())) {
                sandbox.close();
                assertThatThrownBy(() -> new DataInputStream(open.getInputStream()).readByte())
                        .isInstanceOf(IOException.class);
            }
        }
    }

    @Test
    void protectionsTunnelsAndListingCanBeTakenAway() {
        provider.declare(Protection.requiredByDefault()).tunnels(false).lists(false);
        assertFails(
                Kind.UNSUPPORTED,
                () -> provider.create(
                        spec.toBuilder().require(Protection.SECCOMP).build()));
        assertFails(Kind.UNSUPPORTED, () -> provider.create(spec).tunnel(SocketChannel::open));
        assertThat(provider.list(Map.of())).isEmpty();
    }

    @Test
    void faultsStrikeAsOftenAsAsked() {
        provider.inject(ProviderFault.UNAVAILABLE, 1).inject(ProviderFault.CREATE_FAILS, 1);
        assertThat(provider.probe().isUsable()).isFalse();
        assertFails(Kind.UNAVAILABLE, () -> provider.create(spec));
        assertFails(Kind.FAILED, () -> provider.create(spec));
        assertThat(provider.alive()).isEmpty();

        provider.inject(ProviderFault.CREATE_LOSES_REPLY)
                .inject(ProviderFault.DESTROY_FAILS)
                .inject(ProviderFault.LIST_FAILS);
        assertFails(Kind.FAILED, () -> provider.create(spec));
        assertFails(Kind.FAILED, () -> provider.destroy("one"));
        assertFails(Kind.FAILED, () -> provider.destroy("one"));
        assertFails(Kind.FAILED, () -> provider.list(Map.of()));
        assertThat(provider.alive()).hasSize(1);
        provider.heal();
        provider.destroy("one");
        assertThat(provider.alive()).isEmpty();
    }

    @Test
    void aCallHangsUntilInterruptedOrHealed() throws Exception {
        provider.inject(ProviderFault.CREATE_HANGS).inject(ProviderFault.DESTROY_HANGS);
        FutureTask<?> creating = new FutureTask<>(() -> provider.create(spec));
        startUntilItWaits(creating).interrupt();
        assertThatThrownBy(creating::get).cause().hasFieldOrPropertyWithValue("kind", Kind.INTERRUPTED);

        FutureTask<?> destroying = new FutureTask<>(() -> provider.destroy("one"), null);
        startUntilItWaits(destroying);
        assertThat(provider.alive()).hasSize(1);
        provider.heal();
        destroying.get();
        assertThat(provider.alive()).isEmpty();
    }

    @Test
    void closeFailsEveryTimeForASandboxThatNobodyTriedToDestroy() {
        provider.create(spec);
        Sandbox tried = provider.create(SandboxSpec.builder().id("tried").build());
        provider.inject(ProviderFault.DESTROY_FAILS);
        assertFails(Kind.FAILED, tried::close);
        assertThatThrownBy(provider::close).hasMessageContaining("left alive: [one]");
        assertThatThrownBy(provider::close).isInstanceOf(AssertionError.class);
        assertThat(provider.alive()).isEmpty();
    }

    @Test
    void closeFailsForAProgramWhoseAssertionFailed() {
        provider.onCommand("check", process -> {
            assertThat(process.argv()).as("arguments").hasSize(2);
            return 0;
        });
        try (Sandbox sandbox = provider.create(spec)) {
            assertThat(sandbox.run(Command.of("check")).exitCode()).isEqualTo(1);
        }
        assertThatThrownBy(provider::close).hasMessageContaining("arguments");
    }

    @Test
    void anIdServesOnceAndLimitsHold() {
        provider.create(spec).close();
        assertFails(Kind.FAILED, () -> provider.create(spec));

        Sandbox small = provider.create(spec.toBuilder().diskBytes(1 << 20).build());
        small.write(List.of(SandboxFile.of("a", new byte[1 << 20]), SandboxFile.of("a", new byte[1 << 20])));
        assertFails(Kind.LIMIT_EXCEEDED, () -> small.write(List.of(SandboxFile.of("b", "x"))));
        assertFails(Kind.BAD_PATH, () -> small.write(List.of(SandboxFile.of("/etc/passwd", "x"))));
        clock.advance(spec.lifetime());
        assertFails(Kind.GONE, small::killAll);
    }

    @Test
    void manyThreadsEachSeeOnlyTheirOwnSandbox() {
        provider.onCommand(
                "cat",
                process -> FakeProgram.exit(0, process.files().text("mark")).run(process));
        IntStream.range(0, 200).parallel().mapToObj(Integer::toString).forEach(mark -> {
            try (Sandbox sandbox = provider.create(SandboxSpec.builder().build())) {
                sandbox.write(List.of(SandboxFile.of("mark", mark)));
                assertThat(sandbox.run(Command.of("cat")).stdout().text()).isEqualTo(mark);
            }
        });
        assertThat(provider.sandboxes()).hasSize(200);
        provider.close();
    }

    private CompletableFuture<CommandResult> whileRunning(Consumer<FakeSandbox> action) throws InterruptedException {
        CountDownLatch started = new CountDownLatch(1);
        provider.onCommand("wait", process -> {
            started.countDown();
            return FakeProgram.hang().run(process);
        });
        FakeSandbox sandbox = provider.create(SandboxSpec.builder().build());
        CompletableFuture<CommandResult> result = CompletableFuture.supplyAsync(() -> sandbox.run(Command.of("wait")));
        started.await();
        action.accept(sandbox);
        return result;
    }

    private static Thread startUntilItWaits(FutureTask<?> call) throws InterruptedException {
        Thread thread = new Thread(call);
        thread.start();
        while (thread.getState() != Thread.State.WAITING) {
            assertThat(call).isNotDone();
            thread.join(5);
        }
        return thread;
    }

    private static void assertFails(Kind kind, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(SandboxException.class).hasFieldOrPropertyWithValue("kind", kind);
    }
}
