package dev.rivumi.sandbox.guest;

import static dev.rivumi.sandbox.guest.FailureAssertions.assertFails;
import static dev.rivumi.sandbox.guest.ScriptedGuest.ACK;
import static dev.rivumi.sandbox.guest.ScriptedGuest.CREDIT;
import static dev.rivumi.sandbox.guest.ScriptedGuest.DATA;
import static dev.rivumi.sandbox.guest.ScriptedGuest.END;
import static dev.rivumi.sandbox.guest.ScriptedGuest.EXIT;
import static dev.rivumi.sandbox.guest.ScriptedGuest.NEXT;
import static dev.rivumi.sandbox.guest.ScriptedGuest.READY;
import static dev.rivumi.sandbox.guest.ScriptedGuest.RUN;
import static dev.rivumi.sandbox.guest.ScriptedGuest.answering;
import static dev.rivumi.sandbox.guest.ScriptedGuest.frame;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxSpec;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class HostileGuestTest {
    /** The channel of the first request after the handshake. */
    private static final int FIRST = 2;

    private static final Duration SHORT = Duration.ofSeconds(1);

    private enum Call {
        RUNS,
        READS,
        WALKS,
        TUNNELS;

        Object on(Sandbox sandbox) {
            return switch (this) {
                case RUNS -> sandbox.run(Command.of("true"));
                case READS -> sandbox.read("file", 10);
                case WALKS -> sandbox.walk(".", path -> true, 10);
                case TUNNELS -> sandbox.tunnel(SocketChannel::open);
            };
        }
    }

    static Stream<Arguments> violations() {
        return Stream.of(
                argumentSet("an unknown type", Call.RUNS, frame(99, FIRST, 0)),
                argumentSet("a type of the host's", Call.RUNS, frame(RUN, FIRST, 0)),
                argumentSet("a length of 16 MiB", Call.RUNS, new byte[] {DATA, -1, -1, -1, 0, 0, 0, FIRST}),
                argumentSet("empty data", Call.RUNS, frame(DATA, FIRST, new byte[0])),
                argumentSet("a channel that is not open", Call.RUNS, frame(DATA, 77, 0)),
                argumentSet("a channel that has ended", Call.RUNS, frame(DATA, 1, 0)),
                argumentSet("an acknowledgement of too much", Call.RUNS, frame(ACK, 0, 1 << 20)),
                argumentSet("an acknowledgement of nothing", Call.RUNS, frame(ACK, 0, 0)),
                argumentSet("credit that was not earned", Call.RUNS, frame(CREDIT, FIRST, 1)),
                argumentSet("a frame out of place", Call.RUNS, frame(NEXT, FIRST, 0)),
                argumentSet("an unknown ending", Call.RUNS, join(frame(EXIT, FIRST, 3 << 8), frame(END, FIRST, 0))),
                argumentSet("more than the cap", Call.READS, frame(DATA, FIRST, new byte[11])),
                argumentSet("a size above the cap", Call.READS, frame(READY, FIRST, 11)),
                argumentSet("an end before the file", Call.READS, frame(END, FIRST, 0)),
                argumentSet("the name ..", Call.WALKS, entry(0, "..\0\0")),
                argumentSet("a name with a slash", Call.WALKS, entry(0, "../etc\0\0")),
                argumentSet("an empty name", Call.WALKS, entry(0, "\0\0")),
                argumentSet("a name of 300 bytes", Call.WALKS, entry(0, "x".repeat(300) + "\0\0")),
                argumentSet("a name with no end", Call.WALKS, entry(0, "name")),
                argumentSet("a negative size", Call.WALKS, entry(-1, "name\0\0")),
                argumentSet("half an entry", Call.WALKS, frame(DATA, FIRST, 0)),
                argumentSet("port 70000", Call.TUNNELS, frame(READY, FIRST, 70_000)));
    }

    @ParameterizedTest
    @MethodSource("violations")
    void aViolationEndsAndDestroysTheSandbox(Call call, byte[] answer) {
        ScriptedGuest guest = answering(answer);
        Sandbox sandbox = guest.connect();

        assertFails(Kind.GONE, "broke the protocol", () -> call.on(sandbox));

        assertFails(Kind.GONE, "broke the protocol", sandbox::killAll);
        awaitDestroyed(guest);
        sandbox.close();
        assertThat(guest.destroyed).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4, 9})
    void aFileThatChangesAfterItsSizeWasAnnouncedIsReadAsItWasSent(int announced) {
        byte[] half = frame(DATA, FIRST, "ab".getBytes(UTF_8));
        ScriptedGuest guest =
                answering(frame(READY, FIRST, announced), half, half, frame(NEXT, FIRST, 0), frame(END, FIRST, 0));

        try (Sandbox sandbox = guest.connect()) {
            assertThat(sandbox.read("file", 10)).asString(UTF_8).isEqualTo("abab");
        }
    }

    @Test
    void aFloodPastItsCreditIsCutOffWhileTheCallerIsBusy() {
        ScriptedGuest guest = answering(frame(DATA, FIRST, new byte[1]));
        Command command = Command.of("yes").withListener((stderr, bytes) -> {
            if (guest.destroyed.get() == 0) {
                guest.say(Collections.nCopies(10_000, frame(DATA, FIRST, new byte[1]))
                        .toArray(byte[][]::new));
                awaitDestroyed(guest);
            }
        });

        assertFails(Kind.GONE, "more than its credit", () -> guest.connect().run(command));
    }

    @Test
    void aGuestFromAnotherBuildIsRefused() {
        ScriptedGuest guest = answering();
        guest.say(("rivumi-guest " + "0".repeat(32) + "\n").getBytes(UTF_8));

        assertFails(
                Kind.FAILED,
                "did not start this build's guest",
                () -> guest.connector().connect(guest.output(), guest.input()));
        assertThat(guest.destroyed).hasValue(1);
        assertThat(guest.received).hasValue(0);
    }

    @Test
    void aGuestThatNeverGreetsIsGivenUp() {
        ScriptedGuest guest = answering();
        GuestConnector connector =
                guest.connector().patience(Duration.ofMillis(100)).lastWords(() -> "kernel panic");

        assertFails(Kind.TIMED_OUT, "kernel panic", () -> connector.connect(guest.output(), guest.input()));
        assertThat(guest.destroyed).hasValue(1);
    }

    @Test
    void aCommandThatTheGuestNeverEndsEndsTheSandbox() {
        ScriptedGuest guest = answering();
        Sandbox sandbox = guest.connect(SHORT);

        assertFails(Kind.TIMED_OUT, "stopped answering", () -> sandbox.run(overdue()));

        assertFails(Kind.GONE, "stopped answering", sandbox::killAll);
        awaitDestroyed(guest);
    }

    @Test
    void endlessOutputWithinItsCreditDoesNotPutOffTheDeadline() {
        ScriptedGuest guest = new ScriptedGuest((self, type, channel) -> {
            self.say(frame(DATA, channel, new byte[65536]), frame(ACK, 0, 8));
        });

        assertFails(
                Kind.TIMED_OUT, "stopped answering", () -> guest.connect(SHORT).run(overdue()));
    }

    @Test
    void aFileThatDripsIsGivenUp() {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        Sandbox sandbox = new ScriptedGuest((guest, type, channel) -> {
                    Future<?> unused = timer.scheduleAtFixedRate(
                            () -> guest.say(frame(DATA, channel, new byte[1])), 0, 50, TimeUnit.MILLISECONDS);
                })
                .connect(SHORT);
        try {
            assertFails(Kind.TIMED_OUT, "stopped answering", () -> sandbox.read("file", 1 << 20));
        } finally {
            timer.shutdownNow();
        }
    }

    @Test
    void aGuestThatAcknowledgesNothingIsSentNoMoreThan256KiB() {
        ScriptedGuest guest = answering();
        Sandbox sandbox = guest.connect(SHORT);

        assertFails(
                Kind.TIMED_OUT,
                "stopped answering",
                () -> sandbox.write(List.of(SandboxFile.of("big", new byte[4 << 20]))));
        assertThat(guest.received).hasValue(256 << 10);
    }

    @Test
    void aGuestThatVanishesIsExplainedInPrintableWords() {
        ScriptedGuest lost = answering(new byte[0]);
        Sandbox sandbox = lost.connect(lost.connector().lastWords(() -> "one\nFORGED \u001b[2J"));
        assertFails(Kind.GONE, "last words: one | FORGED \\u001b[2J", sandbox::killAll);

        ScriptedGuest starved = answering(new byte[0]);
        Sandbox killed = starved.connect(starved.connector().outOfMemory(() -> true));
        assertFails(Kind.OUT_OF_MEMORY, "memory limit", killed::killAll);
        assertFails(Kind.OUT_OF_MEMORY, "memory limit", () -> Call.RUNS.on(killed));
    }

    @Test
    void aDestroyThatFailedIsTriedAgainAndOneThatSucceededIsNot() {
        AtomicInteger attempts = new AtomicInteger();
        Runnable failsOnce = () -> {
            if (attempts.incrementAndGet() == 1) {
                throw new SandboxException(Kind.TIMED_OUT, "not confirmed");
            }
        };
        Sandbox sandbox = answering()
                .connect(Guest.connector("test", SandboxSpec.builder().build(), failsOnce)
                        .protections(Protection.requiredByDefault()));

        assertFails(Kind.TIMED_OUT, "not confirmed", sandbox::close);
        sandbox.close();
        sandbox.close();

        assertThat(attempts).hasValue(2);
    }

    private static Command overdue() {
        return Command.of("true").withTimeout(Duration.ofMillis(1));
    }

    private static void awaitDestroyed(ScriptedGuest guest) {
        await().pollInterval(Duration.ofMillis(2)).atMost(Duration.ofMinutes(1)).until(() -> guest.destroyed.get() > 0);
    }

    private static byte[] entry(long size, String names) {
        byte[] header = ByteBuffer.allocate(12).putInt(0100644).putLong(size).array();
        return frame(DATA, FIRST, join(header, names.getBytes(UTF_8)));
    }

    private static byte[] join(byte[] first, byte[] second) {
        return ByteBuffer.allocate(first.length + second.length)
                .put(first)
                .put(second)
                .array();
    }
}
