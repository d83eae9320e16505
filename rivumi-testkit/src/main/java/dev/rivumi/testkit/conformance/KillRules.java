package dev.rivumi.testkit.conformance;

import static dev.rivumi.testkit.conformance.RuleTrial.assertFails;
import static dev.rivumi.testkit.conformance.RuleTrial.describe;
import static dev.rivumi.testkit.conformance.RuleTrial.outputOf;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxFile;
import java.time.Duration;
import java.util.List;

/**
 * K: however a command ends, nothing that it started lives on. Each rule's command leaves a child in a session of its
 * own that holds a FIFO open. A later reader sees the FIFO's end exactly when no such child lives, which needs neither
 * {@code ps} nor a wait.
 */
final class KillRules {
    static final List<Rule> ALL = List.of(
            new Rule("K1", "a timeout kills the command and all that it started", KillRules::onTimeout),
            new Rule("K2", "a background child neither delays the result nor survives it", KillRules::onExit),
            new Rule("K3", "an interrupt kills the command and is kept", KillRules::onInterrupt),
            new Rule("K4", "a listener that throws kills the command", KillRules::onListenerFailure),
            new Rule("K5", "killAll kills every command and leaves the sandbox usable", KillRules::onKillAll),
            new Rule("K6", "one command's end kills no other", KillRules::sparesOthers));

    private static final String LEAVE_A_CHILD = """
            rm -f held; mkfifo held || exit; exec 3<>held
            $(command -v setsid) sh -c 'trap "" HUP TERM; touch started; sleep $FOREVER' &
            until [ -e started ]; do sleep 0.02 || sleep 1; done
            echo ok
            """;

    private static final String WAIT_FOR_A_CHILD = LEAVE_A_CHILD + "touch $READY; wait";

    private KillRules() {}

    private static void onTimeout(RuleTrial trial) {
        // On a busy machine the time may be up before the child has started, which would prove nothing.
        for (Duration limit = trial.backend.scaled(Duration.ofSeconds(1)); ; limit = limit.multipliedBy(2)) {
            Command command = trial.script(LEAVE_A_CHILD + "wait").withTimeout(limit);
            long start = System.nanoTime();
            CommandResult result = BackgroundCall.start("a command with a timeout", () -> trial.run(command))
                    .await(limit.plus(trial.maxWait()));
            assertTrue(result.timedOut(), "it did not time out, but " + describe(result));
            assertTrue(System.nanoTime() - start >= limit.toNanos() / 2, "it was killed long before its time");
            if (trial.exists("started")) {
                break;
            }
        }
        assertNoSurvivor(trial);
    }

    private static void onExit(RuleTrial trial) {
        assertEquals("ok\n", trial.sh(LEAVE_A_CHILD));
        assertNoSurvivor(trial);
    }

    private static void onInterrupt(RuleTrial trial) throws InterruptedException {
        BackgroundCall<Boolean> running = trial.whenReady(trial.sandbox(), WAIT_FOR_A_CHILD, command -> {
            assertFails(
                    Kind.INTERRUPTED,
                    "an interrupted run",
                    () -> trial.sandbox().run(command));
            return Thread.interrupted();
        });
        running.interrupt();
        assertTrue(running.await(trial.maxWait()), "the thread's interrupt flag was lost");
        assertNoSurvivor(trial);
    }

    private static void onListenerFailure(RuleTrial trial) {
        RuntimeException failure = new IllegalStateException("thrown by the listener");
        Command command = trial.script(LEAVE_A_CHILD + "wait")
                .withTimeout(trial.backend.forever())
                .withListener((stderr, bytes) -> {
                    throw failure;
                });
        BackgroundCall<CommandResult> running = BackgroundCall.start("the command", () -> trial.run(command));
        assertSame(failure, assertThrows(RuntimeException.class, () -> running.await(trial.maxWait())));
        assertNoSurvivor(trial);
    }

    private static void onKillAll(RuleTrial trial) throws InterruptedException {
        BackgroundCall<CommandResult> running =
                trial.whenReady(trial.sandbox(), WAIT_FOR_A_CHILD, trial.sandbox()::run);
        BackgroundCall.within(trial.maxWait(), "killAll", trial.sandbox()::killAll);
        assertNoSurvivor(trial);
        assertFalse(running.await(trial.maxWait()).succeeded(), "a killed command succeeded");
    }

    private static void sparesOthers(RuleTrial trial) throws InterruptedException {
        BackgroundCall<CommandResult> other = trial.whenReady(
                trial.sandbox(),
                "touch $READY; until [ -e go ]; do sleep 0.05 || sleep 1; done; echo spared",
                trial.sandbox()::run);
        trial.sh("sleep $FOREVER &");
        assertTrue(trial.run(trial.script("sleep $FOREVER").withTimeout(Duration.ofMillis(100)))
                .timedOut());
        trial.write(SandboxFile.of(trial.path("go"), ""));
        assertEquals("spared\n", outputOf(other.await(trial.maxWait())));
    }

    private static void assertNoSurvivor(RuleTrial trial) {
        CommandResult reader = trial.run(trial.script("[ -p held ] && exec 3<>held 4<held 3>&- && cat <&4"));
        assertFalse(reader.timedOut(), "a child survived");
        outputOf(reader);
    }
}
