package dev.rivumi.examples.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.runtime.PythonResult;
import dev.rivumi.runtime.PythonSession;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.PortConnection;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxFile;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LiveSandboxTest {
    private final Rivumi rivumi = Rivumi.builder().build();
    private final Sandbox sandbox = rivumi.openSandbox();

    @AfterEach
    void close() {
        rivumi.close();
    }

    @Test
    void fetchesFromAServerAndInterruptsIt() throws Exception {
        sandbox.write(List.of(SandboxFile.of("index.html", "<h1>Hello</h1>")));
        String reply;
        CommandResult result;
        // snippet server
        try (RunningCommand server = sandbox.start(Command.of("python3", "-m", "http.server", "8000"));
                PortConnection connection = sandbox.connect(8000, Duration.ofSeconds(30))) {
            connection.write(UTF_8.encode("GET /index.html HTTP/1.0\r\n\r\n"));
            reply = new String(Channels.newInputStream(connection).readNBytes(1 << 20), UTF_8);
            server.interrupt();
            result = server.result().get();
        }
        // end snippet
        assertThat(reply).startsWith("HTTP/1.0 200").endsWith("<h1>Hello</h1>");
        assertThat(result.stdout().text()).contains("Keyboard interrupt received");
    }

    @Test
    void typesAtAShell() throws Exception {
        String screen;
        // snippet terminal
        try (RunningCommand shell = sandbox.start(Command.of("bash").withTerminal(80, 24))) {
            shell.resize(120, 40);
            shell.stdin().write("stty size; exit\n".getBytes(UTF_8));
            screen = shell.result().get().stdout().text();
        }
        // end snippet
        assertThat(screen).contains("40 120\r\n");
    }

    @Test
    void keepsAPythonVariable() {
        PythonResult result;
        // snippet python
        try (PythonSession python = PythonSession.in(sandbox)) {
            python.run("x = 41");
            result = python.run("print('adding'); x + 1", Duration.ofSeconds(30));
        }
        // end snippet
        assertThat(result.text()).isEqualTo("adding\n");
        assertThat(result.value()).contains("42");
    }

    @Test
    void aChattyCommandDoesNotKeepAnIdleSandboxAlive() {
        try (Sandbox brief = rivumi.openSandbox("default", Duration.ofSeconds(1))) {
            RunningCommand chatty = brief.start(Command.of("sh", "-c", "while echo tick; do sleep 0.1; done"));
            assertThatThrownBy(chatty.result()::get).hasCauseInstanceOf(SandboxException.class);
            assertThatThrownBy(brief::killAll)
                    .isInstanceOf(SandboxException.class)
                    .hasMessageContaining("idle");
        }
    }
}
