package dev.rivumi.testkit.conformance;

import static dev.rivumi.testkit.conformance.RuleTrial.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.TunnelTarget;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** T: the way from the sandbox's loopback to the host. */
final class TunnelRules {
    static final List<Rule> ALL = List.of(
            new Rule("T1", "a tunnel carries bytes both ways unchanged, or is refused", TunnelRules::carriesBytes),
            new Rule("T2", "connections at once each reach their own tunnel's target", TunnelRules::keepsApart),
            new Rule("T3", "a refusal by the target ends only that connection", TunnelRules::passesOnRefusal),
            new Rule("T4", "destroying a sandbox closes the host's end of its tunnel", TunnelRules::endsWithSandbox));

    private static final byte[] HELLO = "hello".getBytes(UTF_8);

    private TunnelRules() {}

    private static void carriesBytes(RuleTrial trial) throws IOException {
        byte[] payload = RuleTrial.randomBytes(RuleTrial.MIB);
        InetSocketAddress address = open(trial, new EchoServer(trial, payload.length)::connect);
        CommandResult result = trial.run(EchoServer.client(trial).apply(address, payload));
        assertArrayEquals(payload, result.stdout().bytes(), RuleTrial.describe(result));
    }

    private static void keepsApart(RuleTrial trial) throws IOException {
        List<EchoServer> targets = List.of(new EchoServer(trial, 50_000), new EchoServer(trial, 60_000));
        List<InetSocketAddress> addresses =
                targets.stream().map(target -> open(trial, target::connect)).toList();
        var client = EchoServer.client(trial);
        List<BackgroundCall<Boolean>> calls = IntStream.range(0, 4)
                .mapToObj(i -> BackgroundCall.start("a connection", () -> {
                    byte[] payload =
                            Integer.toString(i).repeat(50_000 + i % 2 * 10_000).getBytes(UTF_8);
                    CommandResult result = trial.run(client.apply(addresses.get(i % 2), payload));
                    return Arrays.equals(payload, result.stdout().bytes());
                }))
                .toList();
        calls.forEach(call -> assertTrue(call.await(trial.maxWait().multipliedBy(2)), "a reply differs"));
        assertEquals(
                List.of(2, 2), targets.stream().map(EchoServer::connections).toList());
    }

    private static void passesOnRefusal(RuleTrial trial) throws IOException {
        EchoServer echo = new EchoServer(trial, HELLO.length);
        AtomicBoolean refuse = new AtomicBoolean(true);
        InetSocketAddress address = open(trial, () -> {
            if (refuse.getAndSet(false)) {
                throw new IOException("refused by the conformance suite");
            }
            return echo.connect();
        });
        Command call = EchoServer.client(trial).apply(address, HELLO);
        CommandResult refused = trial.run(call);
        assertFalse(refused.timedOut(), "the refused connection stayed open");
        assertEquals("", refused.stdout().text());
        assertEquals("hello", trial.run(call).stdout().text());
    }

    private static void endsWithSandbox(RuleTrial trial) throws IOException, InterruptedException {
        assumeTrue(trial.sandbox().canTunnel(), "the backend cannot tunnel");
        EchoServer waitsForMore = new EchoServer(trial, HELLO.length + 1);
        Sandbox sandbox = trial.create();
        // An input that stays open keeps nc from ending its half of the connection.
        try (PipedOutputStream neverWritten = new PipedOutputStream()) {
            Command call = EchoServer.client(trial)
                    .apply(sandbox.tunnel(waitsForMore::connect), HELLO)
                    .withStdin(new PipedInputStream(neverWritten))
                    .withTimeout(trial.backend.forever());
            BackgroundCall.start("a connection", () -> sandbox.run(call));
            assertTrue(waitsForMore.awaitCall(trial.maxWait()), "no connection came through");
            trial.destroy(sandbox);
            assertTrue(waitsForMore.awaitEnd(trial.maxWait()), "the host's end stayed open");
        }
    }

    private static InetSocketAddress open(RuleTrial trial, TunnelTarget target) {
        if (!trial.sandbox().canTunnel()) {
            assertFails(
                    Kind.UNSUPPORTED, "opening a tunnel", () -> trial.sandbox().tunnel(target));
            abort("the backend cannot tunnel, and refuses to");
        }
        return trial.sandbox().tunnel(target);
    }
}
