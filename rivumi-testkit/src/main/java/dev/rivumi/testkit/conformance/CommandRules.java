package dev.rivumi.testkit.conformance;

import static dev.rivumi.testkit.conformance.RuleTrial.MIB;
import static dev.rivumi.testkit.conformance.RuleTrial.describe;
import static dev.rivumi.testkit.conformance.RuleTrial.outputOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Output;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** C: what goes into a command and what comes out. */
final class CommandRules {
    static final List<Rule> ALL = List.of(
            new Rule("C1", "the exit status and both streams come back apart", CommandRules::reportsTheEnd),
            new Rule("C2", "a missing program exits 127, and one that cannot run 126", CommandRules::cannotStart),
            new Rule("C3", "output is exact to the byte", CommandRules::keepsBytes),
            new Rule("C4", "a character split by a pause stays one character", CommandRules::joinsCharacters),
            new Rule("C5", "arguments and variables arrive unchanged", CommandRules::keepsArguments),
            new Rule("C6", "a command finds the workspace, home, /tmp and a UTF-8 locale", CommandRules::isAtHome),
            new Rule("C7", "standard input arrives whole, and is empty unless given", CommandRules::feedsStdin),
            new Rule("C8", "a command does not wait for input that it never reads", CommandRules::ignoresStdin),
            new Rule("C9", "past the cap, output is drained and its head and tail kept", CommandRules::capsOutput),
            new Rule("C10", "a listener hears all output, while the command runs", CommandRules::streamsOutput),
            new Rule("C11", "commands run at once and keep their output apart", CommandRules::runsAtOnce));

    private CommandRules() {}

    private static void reportsTheEnd(RuleTrial trial) {
        CommandResult result = trial.run(trial.script("printf out; printf err >&2; exit 137"));
        assertEquals("out", result.stdout().text());
        assertEquals("err", result.stderr().text());
        assertEquals(137, result.exitCode());
        assertEquals(CommandResult.Ending.EXITED, result.ending(), "after exit 137");
        assertEquals(143, trial.run(trial.script("kill -TERM $$")).exitCode(), "after SIGTERM");
    }

    private static void cannotStart(RuleTrial trial) {
        trial.write(SandboxFile.of(trial.path("plain"), "#!/bin/sh\n"));
        Map.of("no-such-program", 127, "./plain", 126).forEach((program, status) -> {
            CommandResult result = trial.run(Command.of(program));
            assertEquals(status, result.exitCode(), describe(result));
            assertTrue(result.stderr().text().contains(program), "standard error does not name " + program);
        });
    }

    private static void keepsBytes(RuleTrial trial) {
        assertEquals("a\n\nb\r\nc", trial.sh("printf 'a\\n\\nb\\r\\nc'"));
        byte[] noise = RuleTrial.randomBytes(4096);
        trial.write(SandboxFile.of(trial.path("noise"), noise));
        CommandResult result = trial.run(trial.script("cat noise; cat noise >&2"));
        assertArrayEquals(noise, result.stdout().bytes(), "standard output");
        assertArrayEquals(noise, result.stderr().bytes(), "standard error");
    }

    private static void joinsCharacters(RuleTrial trial) {
        assertEquals("€", trial.sh("printf '\\342\\202'; sleep 0.2 || sleep 1; printf '\\254'"));
    }

    private static void keepsArguments(RuleTrial trial) {
        String[] awkward = {"two\nlines\n", "'single' \"double\"", "$(x) `y` $HOME", "", " ", "*", "\\", "-n", "日本語 🙂"
        };
        String expected = String.join("|", awkward) + "|";
        assertEquals(expected, trial.sh("printf '%s|' \"$@\"", awkward));

        Sandbox sandbox = trial.create(spec -> spec.variable("BASE", expected).variable("BOTH", "spec"));
        Command print = trial.script("printf '%s,%s,%s' \"$BASE\" \"$BOTH\" \"$OWN\"");
        assertEquals(
                expected + ",command," + expected,
                outputOf(sandbox.run(print.withVariable("BOTH", "command").withVariable("OWN", expected))));
        assertEquals(expected + ",spec,", outputOf(sandbox.run(print)), "after a command with its own variables");
    }

    private static void isAtHome(RuleTrial trial) {
        assertEquals(Sandbox.WORKSPACE + "\n", outputOf(trial.sandbox().run(trial.script("pwd"))));
        assertEquals(Sandbox.WORKSPACE + "/" + trial.path(""), trial.sh("printf %s/ \"$(pwd)\""));
        assertEquals(Sandbox.HOME, trial.sh("touch file \"$HOME/file\" /tmp/file && printf %s \"$HOME\""));
        String locale = trial.sh("printf %s \"${LC_ALL:-${LC_CTYPE:-$LANG}}\"");
        assertTrue(locale.matches("(?i).*utf-?8"), "the locale is '" + locale + "'");
    }

    private static void feedsStdin(RuleTrial trial) {
        assertEquals("", trial.sh("cat"));
        byte[] input = RuleTrial.randomBytes(MIB);
        assertArrayEquals(
                input, trial.run(trial.script("cat").withStdin(input)).stdout().bytes());
    }

    private static void ignoresStdin(RuleTrial trial) throws IOException {
        Command echo = trial.script("echo hi");
        assertEquals("hi\n", outputOf(trial.run(echo.withStdin(new byte[MIB]))));
        try (PipedOutputStream neverWritten = new PipedOutputStream()) {
            Command waiting = echo.withStdin(new PipedInputStream(neverWritten));
            CommandResult result = BackgroundCall.start("a command with open input", () -> trial.run(waiting))
                    .await(trial.maxWait());
            assertEquals("hi\n", outputOf(result));
        }
    }

    private static void capsOutput(RuleTrial trial) {
        int cap = 64 << 10;
        byte[] flood = RuleTrial.randomBytes(MIB);
        byte[] kept = Arrays.copyOf(flood, cap);
        System.arraycopy(flood, MIB - cap / 2, kept, cap / 2, cap / 2);
        trial.write(SandboxFile.of(trial.path("flood"), flood));
        CommandResult result =
                trial.run(trial.script("cat flood && cat flood >&2").withMaxOutputBytes(cap));
        assertTrue(result.succeeded(), "the command did not get to its end");
        for (Output output : List.of(result.stdout(), result.stderr())) {
            assertArrayEquals(kept, output.bytes(), "what was kept under a cap of 64 KiB");
            assertEquals(MIB, output.totalBytes());
        }
    }

    private static void streamsOutput(RuleTrial trial) throws InterruptedException {
        CountDownLatch heard = new CountDownLatch(1);
        BackgroundCall<CommandResult> waiting = trial.whenReady(
                trial.sandbox(),
                "echo ready; touch $READY; until [ -e go ]; do sleep 0.05 || sleep 1; done",
                command -> trial.sandbox().run(command.withListener((stderr, bytes) -> heard.countDown())));
        assertTrue(
                heard.await(trial.maxWait().toMillis(), TimeUnit.MILLISECONDS),
                "the listener heard nothing while the command ran");
        trial.write(SandboxFile.of(trial.path("go"), ""));
        assertEquals("ready\n", outputOf(waiting.await(trial.maxWait())));

        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        trial.run(trial.script("printf 'past the cap'; printf 'on either stream' >&2")
                .withMaxOutputBytes(2)
                .withListener((stderr, bytes) -> (stderr ? err : out).writeBytes(bytes)));
        assertEquals("past the cap on either stream", out.toString(UTF_8) + " " + err.toString(UTF_8));
    }

    private static void runsAtOnce(RuleTrial trial) {
        String meet = "touch $1; until [ -e 0 ] && [ -e 1 ] && [ -e 2 ] && [ -e 3 ]; do sleep 0.05 || sleep 1; done";
        List<BackgroundCall<String>> commands = IntStream.range(0, 4)
                .mapToObj(i ->
                        BackgroundCall.start("a command", () -> trial.sh("printf $1; " + meet + "; printf $1", "" + i)))
                .toList();
        for (int i = 0; i < commands.size(); i++) {
            assertEquals(i + "" + i, commands.get(i).await(trial.maxWait().multipliedBy(2)));
        }
    }
}
