package dev.rivumi.testkit.conformance;

import static dev.rivumi.testkit.conformance.RuleTrial.MIB;
import static dev.rivumi.testkit.conformance.RuleTrial.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rivumi.sandbox.PortConnection;
import dev.rivumi.sandbox.PortForward;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.List;

/** N: the way from the host to a port on the sandbox's loopback. */
final class PortRules {
    static final List<Rule> ALL = List.of(
            new Rule("N1", "a port of the host cannot be reached as the sandbox's", PortRules::staysInside),
            new Rule("N2", "a connection carries bytes both ways, and half-closes", PortRules::halfCloses),
            new Rule("N3", "a server that does not read holds up its writer, and no more", PortRules::pushesBack),
            new Rule("N4", "a web server is fetched from through a forward, and interrupted", PortRules::servesWeb),
            new Rule("N5", "a connection fails when its sandbox ends", PortRules::endsWithSandbox));

    /** Says its port, waits for a line of input, and then answers what it was sent, reversed, once that has ended. */
    private static final String REVERSER = """
            import socket, sys
            server = socket.create_server(("127.0.0.1", 0))
            print(server.getsockname()[1], flush=True)
            client = server.accept()[0]
            sys.stdin.readline()
            client.sendall(client.makefile("rb").read()[::-1])
            """;

    private PortRules() {}

    private static void staysInside(RuleTrial trial) throws IOException {
        EchoServer onHost = new EchoServer(trial, 1);
        Kind refusal = trial.sandbox().canConnect() ? Kind.NOT_FOUND : Kind.UNSUPPORTED;
        assertFails(
                refusal,
                "connecting",
                () -> trial.sandbox().connect(onHost.address().getPort()));
        assertEquals(0, onHost.connections());
    }

    private static void halfCloses(RuleTrial trial) throws IOException {
        RunningCommand server = python(trial, trial.sandbox(), "-c", REVERSER);
        server.stdin().close();
        byte[] sent = RuleTrial.randomBytes(2 * MIB);
        try (PortConnection connection = trial.sandbox().connect(portOf(trial, server))) {
            connection.write(ByteBuffer.wrap(sent));
            connection.shutdownOutput();
            byte[] received = Channels.newInputStream(connection).readAllBytes();
            byte[] reversed = new byte[sent.length];
            for (int i = 0; i < sent.length; i++) {
                reversed[i] = sent[sent.length - 1 - i];
            }
            assertArrayEquals(reversed, received);
        }
    }

    private static void pushesBack(RuleTrial trial) throws IOException {
        RunningCommand server = python(trial, trial.sandbox(), "-c", REVERSER);
        PortConnection connection = trial.sandbox().connect(portOf(trial, server));
        BackgroundCall<Boolean> writer = BackgroundCall.start("writing", () -> {
            assertThrows(IOException.class, () -> {
                for (int i = 0; i < 256; i++) {
                    connection.write(ByteBuffer.allocate(MIB));
                }
            });
            return true;
        });
        assertEquals("free\n", trial.sh("sleep 1; echo free"));
        assertFalse(writer.isDone(), "256 MiB were taken that nobody read");
        connection.close();
        writer.await(trial.maxWait());
    }

    private static void servesWeb(RuleTrial trial) throws Exception {
        trial.sh("echo hello >page");
        RunningCommand server = python(
                trial, trial.sandbox(), "-um", "http.server", "--bind", "127.0.0.1", "-d", trial.path(""), "8431");
        trial.sandbox().connect(8431, trial.maxWait()).close();
        InetSocketAddress address;
        try (PortForward forward = PortForward.open(trial.sandbox(), 8431)) {
            address = forward.address();
            URL url = new URL("http", address.getAddress().getHostAddress(), address.getPort(), "/page");
            try (InputStream page = url.openConnection(Proxy.NO_PROXY).getInputStream()) {
                assertEquals("hello\n", new String(page.readAllBytes(), UTF_8));
            }
        }
        assertThrows(IOException.class, () -> {
            try (Socket socket = new Socket(address.getAddress(), address.getPort())) {
                socket.getInputStream().read();
            }
        });
        server.interrupt();
        assertEquals(0, trial.resultOf(server).exitCode());
        assertFails(
                Kind.NOT_FOUND, "connecting afterwards", () -> trial.sandbox().connect(8431));
    }

    private static void endsWithSandbox(RuleTrial trial) throws IOException {
        Sandbox sandbox = trial.create();
        try (PortConnection connection = sandbox.connect(portOf(trial, python(trial, sandbox, "-c", REVERSER)))) {
            BackgroundCall<IOException> reader = BackgroundCall.start(
                    "reading", () -> assertThrows(IOException.class, () -> connection.read(ByteBuffer.allocate(1))));
            trial.destroy(sandbox);
            reader.await(trial.maxWait());
        }
    }

    private static RunningCommand python(RuleTrial trial, Sandbox sandbox, String... arguments) {
        if (!sandbox.canConnect()) {
            abort("the backend cannot connect");
        }
        assumeTrue(trial.has("python3"), "the sandbox has no python3 to listen with");
        return trial.start(sandbox, trial.script("exec python3 \"$@\"", arguments));
    }

    private static int portOf(RuleTrial trial, RunningCommand server) {
        return Integer.parseInt(trial.awaitOutput(server, "\n").strip());
    }
}
