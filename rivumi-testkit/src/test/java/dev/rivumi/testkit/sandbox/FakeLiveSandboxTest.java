package dev.rivumi.testkit.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.PortConnection;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.testkit.ManualClock;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FakeLiveSandboxTest {
    private static final Duration MAX_WAIT = Duration.ofMinutes(1);

    private final ManualClock clock = ManualClock.create();
    private final FakeProvider provider = new FakeProvider(clock);
    private final FakeSandbox sandbox = provider.create(SandboxSpec.builder().build());

    @AfterEach
    void close() {
        sandbox.close();
        provider.close();
    }

    @Test
    void aServerOutlivesTheDefaultTimeoutAndAnswersUntilItIsInterrupted() throws Exception {
        provider.onCommand("server", process -> {
            ServerSocketChannel port = process.listen(8000);
            while (true) {
                try (SocketChannel client = port.accept()) {
                    client.write(UTF_8.encode(Channels.newInputStream(client).readAllBytes().length + " bytes"));
                }
            }
        });
        RunningCommand server = sandbox.start(Command.of("server"));
        clock.advance(Duration.ofHours(1));
        try (PortConnection connection = sandbox.connect(8000, MAX_WAIT)) {
            connection.write(UTF_8.encode("ping"));
            connection.shutdownOutput();
            assertThat(Channels.newInputStream(connection)).hasContent("4 bytes");
        }
        server.interrupt();
        assertThat(server.result().get().exitCode()).isEqualTo(130);
        assertThatThrownBy(() -> sandbox.connect(8000)).isInstanceOf(SandboxException.class);
    }

    @Test
    void aProgramSeesItsInputItsTerminalAndAnInterrupt() throws Exception {
        provider.onCommand("shell", process -> {
            CountDownLatch interrupted = new CountDownLatch(1);
            process.onInterrupt(interrupted::countDown);
            process.stdin().read();
            process.printError("" + process.terminal().orElseThrow().columns());
            interrupted.await();
            return 7;
        });
        RunningCommand shell = sandbox.start(Command.of("shell").withTerminal(80, 24));
        shell.resize(132, 50);
        shell.stdin().write('\n');
        assertThat(shell.readStdout(MAX_WAIT).text()).isEqualTo("132");
        shell.interrupt();
        assertThat(shell.result().get().exitCode()).isEqualTo(7);
    }
}
