package dev.rivumi.testkit.conformance;

import static dev.rivumi.testkit.conformance.RuleTrial.MIB;
import static dev.rivumi.testkit.conformance.RuleTrial.outputOf;
import static dev.rivumi.testkit.conformance.RuleTrial.unlessUnsupported;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Output;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;

/** R: commands that are left running, and terminals. A backend may refuse either as unsupported. */
final class RunningRules {
    static final List<Rule> ALL = List.of(
            new Rule("R1", "a started command takes input and gives output while it runs", RunningRules::converses),
            new Rule("R2", "an interrupt is a SIGINT that the command can handle", RunningRules::interrupts),
            new Rule("R3", "a kill ends that command's processes and no others", RunningRules::kills),
            new Rule("R4", "unread output is bounded and does not hold the command up", RunningRules::boundsOutput),
            new Rule("R5", "a started command keeps its timeout", RunningRules::timesOut),
            new Rule("R6", "a started command fails when its sandbox ends", RunningRules::endsWithSandbox),
            new Rule("R7", "a terminal has its size, its input's end and all its output", RunningRules::hasTerminal),
            new Rule("R8", "a shell is driven, resized and interrupted through a terminal", RunningRules::drivesShell));

    private RunningRules() {}

    private static void converses(RuleTrial trial) throws Exception {
        RunningCommand command =
                trial.start(trial.script("while read a; do echo \"<$a>\"; done; echo bye >&2; exit 3"));
        type(command, "one\n");
        assertEquals("<one>\n", trial.awaitOutput(command, "\n"));
        type(command, "two\n");
        assertEquals("<two>\n", trial.awaitOutput(command, "\n"));
        assertFalse(command.result().isDone());
        command.stdin().close();
        CommandResult result = trial.resultOf(command);
        assertEquals(3, result.exitCode());
        assertEquals("<one>\n<two>\n", result.stdout().text());
        assertEquals("bye\n", command.readStderr(Duration.ZERO).text());
        assertThrows(IOException.class, () -> type(command, "late\n"));
    }

    private static void interrupts(RuleTrial trial) throws Exception {
        RunningCommand handles = trial.start(trial.script("trap 'echo caught; exit 7' INT; echo up; read never"));
        trial.awaitOutput(handles, "up");
        handles.interrupt();
        assertEquals("up\ncaught\n", trial.resultOf(handles).stdout().text());

        RunningCommand justBegun = trial.start(Command.of("cat"));
        justBegun.interrupt();
        assertEquals(130, trial.resultOf(justBegun).exitCode());
    }

    private static void kills(RuleTrial trial) throws Exception {
        RunningCommand other = trial.start(Command.of("cat"));
        RunningCommand doomed =
                trial.start(trial.script("trap '' INT TERM; sleep $FOREVER & echo $! >pid; echo up; wait"));
        trial.awaitOutput(doomed, "up");
        doomed.kill();
        assertEquals("gone\n", trial.sh("[ -e /proc/$(cat pid) ] || echo gone"));
        assertEquals(137, trial.resultOf(doomed).exitCode());
        doomed.interrupt();
        type(other, "still here");
        trial.awaitOutput(other, "still here");
    }

    private static void boundsOutput(RuleTrial trial) throws Exception {
        RunningCommand command = trial.start(
                trial.script("head -c " + 4 * MIB + " /dev/zero; printf end").withMaxOutputBytes(1000));
        assertTrue(trial.resultOf(command).succeeded());
        Output unread = command.readStdout(Duration.ZERO);
        assertEquals(4 * MIB + 3, unread.totalBytes());
        assertEquals(1000, unread.bytes().length);
        assertTrue(unread.text().endsWith("end"));
    }

    private static void timesOut(RuleTrial trial) throws Exception {
        Command brief = Command.of("cat").withTimeout(Duration.ofMillis(100));
        assertTrue(trial.resultOf(unlessUnsupported(() -> trial.sandbox().start(brief)))
                .timedOut());
    }

    private static void endsWithSandbox(RuleTrial trial) {
        Sandbox sandbox = trial.create();
        RunningCommand command = trial.start(sandbox, trial.script("echo up; sleep $FOREVER"));
        trial.awaitOutput(command, "up");
        trial.destroy(sandbox);
        Throwable failure = assertThrows(ExecutionException.class, () -> trial.resultOf(command))
                .getCause();
        assertEquals(
                SandboxException.Kind.GONE,
                assertInstanceOf(SandboxException.class, failure).kind());
        assertEquals(0, command.readStdout(trial.backend.forever()).totalBytes());
    }

    private static void hasTerminal(RuleTrial trial) {
        Command size = trial.script("stty size </dev/tty >&2; cat; cat").withTerminal(100, 30);
        assertEquals("30 100\r\n", outputOf(unlessUnsupported(() -> trial.run(size))));
        Command flood = trial.script("head -c 200000 /dev/zero").withTerminal(80, 24);
        assertEquals(200_000, trial.run(flood).stdout().totalBytes());
    }

    private static void drivesShell(RuleTrial trial) throws Exception {
        RunningCommand shell =
                trial.start(Command.of("sh", "-i").withVariable("PS1", "ready>").withTerminal(80, 24));
        type(shell, "stty size\n");
        trial.awaitOutput(shell, "24 80");
        shell.resize(132, 50);
        type(shell, "sh -c 'stty size; exec cat'\n");
        trial.awaitOutput(shell, "50 132\r\n");
        shell.interrupt();
        trial.awaitOutput(shell, "ready>");
        type(shell, "exit $?\n");
        assertEquals(130, trial.resultOf(shell).exitCode());
    }

    private static void type(RunningCommand command, String text) throws IOException {
        command.stdin().write(text.getBytes(UTF_8));
    }
}
