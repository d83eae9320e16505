package dev.rivumi.sandbox.guest;

import static dev.rivumi.sandbox.guest.FailureAssertions.assertFails;
import static dev.rivumi.sandbox.guest.GuestFixture.processes;
import static dev.rivumi.sandbox.guest.GuestFixture.script;
import static dev.rivumi.sandbox.guest.GuestFixture.sh;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ProcessTreesTest {
    /** Stops by itself at a hundred children, since these namespaces have no process limit under root. */
    private static final String KEEPS_FORKING = "setsid sh -c 'for i in $(seq 100); do sleep 3010 & done; wait' & ";

    private static final String HOPS =
            "setsid python3 -c 'import os, time\nend = time.time() + 60\nwhile time.time() < end and not os.fork(): pass # 3010' & ";

    @ParameterizedTest
    @EnumSource
    void aTimeoutKillsWhatLeftTheSessionAndSparesANeighbour(GuestFixture box) {
        try (Sandbox sandbox = box.open()) {
            CompletableFuture<CommandResult> neighbour = started(sandbox, "mkfifo /tmp/go; echo up; cat /tmp/go");

            CommandResult result =
                    sandbox.run(script("setsid sh -c 'sleep 3010; touch late' & " + KEEPS_FORKING + HOPS + "wait")
                            .withTimeout(Duration.ofMillis(500)));

            assertThat(result.timedOut()).isTrue();
            assertThat(result.exitCode()).isEqualTo(137);
            assertThat(processes(sandbox, "3010")).isEmpty();
            assertThat(sh(sandbox, "ls; echo alive >/tmp/go")).isEmpty();
            assertThat(neighbour.join().stdout().text()).isEqualTo("up\nalive\n");
        }
    }

    @ParameterizedTest
    @EnumSource
    void killAllEndsEveryCommandAndLeavesTheSandboxUsable(GuestFixture box) {
        try (Sandbox sandbox = box.open()) {
            CompletableFuture<CommandResult> running = started(sandbox, "(setsid sleep 3011 &); echo up; sleep 3011");

            sandbox.killAll();

            assertThat(processes(sandbox, "3011")).isEmpty();
            assertThat(running.join().exitCode()).isEqualTo(137);
        }
    }

    @Test
    void withoutLandlockACommandThatKillsItsKeeperStillDies() {
        try (Sandbox sandbox = GuestFixture.NO_LANDLOCK.open()) {
            CommandResult result = sandbox.run(script("setsid sleep 3012 & kill -KILL $PPID; wait"));

            assertThat(result.exitCode()).isEqualTo(137);
            assertThat(processes(sandbox, "3012")).isEmpty();
        }
    }

    @Test
    void withoutLandlockACommandThatStopsItsKeeperStillTimesOut() {
        try (Sandbox sandbox = GuestFixture.NO_LANDLOCK.open()) {
            Command command = script("kill -STOP $PPID; sleep 3013").withTimeout(Duration.ofMillis(500));

            assertThat(sandbox.run(command).timedOut()).isTrue();
            assertThat(processes(sandbox, "3013")).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"NOT_PID_1", "NO_LANDLOCK"})
    void whenItsStreamClosesTheGuestKillsItsCommandsAndNothingElse(GuestFixture box) throws IOException {
        Process process = box.start(List.of(
                "sh",
                "-c",
                "sleep 3014 </dev/null >/dev/null & /opt/guest serve; ended=$?;"
                        + " kill $! && ! grep -qs '301[5]' /proc/[0-9]*/cmdline && exit $ended; exit 9"));
        try (Sandbox sandbox = Guest.connector("test", unconditional(), process.onExit()::join)
                .connect(process.getInputStream(), process.getOutputStream())) {
            CompletableFuture<CommandResult> unused = started(sandbox, "setsid sleep 3015 & echo up; wait");

            process.getOutputStream().close();

            assertThat(process.onExit().join().exitValue()).isZero();
        }
    }

    @Test
    void theGuestLeavesWhenTheHostHangsUpWithoutReadingTheRest() throws Exception {
        Process process = GuestFixture.PID_1.start(Guest.serveCommand(GuestFixture.GUEST));
        try (OutputStream out = process.getOutputStream()) {
            out.write(ScriptedGuest.frame(
                    ScriptedGuest.CONFIGURE,
                    1,
                    String.join("\0", "--lifetime-ms", "3600000", "").getBytes(UTF_8)));
            out.write(ScriptedGuest.frame(
                    ScriptedGuest.RUN,
                    2,
                    String.join("\0", "3600000", "0", "0", "0", "/", "1", "yes", "")
                            .getBytes(UTF_8)));
            out.flush();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> process.getInputStream().available() > 32 << 10);
        }

        assertThat(process.waitFor(1, TimeUnit.MINUTES)).isTrue();
    }

    @Test
    void theGuestEndsByItselfAtItsLifetime() {
        Process process = GuestFixture.PID_1.start(Guest.serveCommand(GuestFixture.GUEST));
        SandboxSpec spec =
                unconditional().toBuilder().lifetime(Duration.ofSeconds(1)).build();
        try (Sandbox sandbox = Guest.connector("test", spec, process.onExit()::join)
                .connect(process.getInputStream(), process.getOutputStream())) {
            assertFails(Kind.GONE, "lifetime of 1 s", () -> sandbox.run(Command.of("sleep", "3016")));
            assertThat(process.onExit().join().exitValue()).isZero();
        }
    }

    @Test
    void aHoldingProcessEndsWithItsSupervisor() {
        String hold = String.join(" ", Guest.holdCommand(GuestFixture.GUEST, Duration.ofHours(1)));

        String printed = GuestFixture.NOT_PID_1.unconfined(
                hold + " & until grep -q rivumi-hold /proc/net/unix; do sleep 0.01; done;"
                        + " sleep 0.2; kill -0 $! && echo holding; /opt/guest serve >/dev/null; wait $!; echo ended $?");

        assertThat(printed).isEqualTo("holding\nended 0\n");
    }

    @Test
    void aHoldingProcessEndsAtItsLifetime() {
        Process process = GuestFixture.PID_1.start(Guest.holdCommand(GuestFixture.GUEST, Duration.ofMillis(100)));

        assertThat(process.onExit().join().exitValue()).isZero();
    }

    private static SandboxSpec unconditional() {
        SandboxSpec.Builder spec = SandboxSpec.builder();
        spec.build().required().forEach(spec::allowWithout);
        return spec.build();
    }

    /** Returns once the script has printed something. */
    private static CompletableFuture<CommandResult> started(Sandbox sandbox, String script) {
        CompletableFuture<Void> printed = new CompletableFuture<>();
        Command command = script(script).withListener((stderr, bytes) -> printed.complete(null));
        CompletableFuture<CommandResult> result =
                CompletableFuture.supplyAsync(() -> sandbox.run(command), work -> new Thread(work).start());
        CompletableFuture.anyOf(printed, result).join();
        return result;
    }
}
