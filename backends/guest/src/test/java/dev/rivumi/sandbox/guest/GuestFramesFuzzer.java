package dev.rivumi.sandbox.guest;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.PortConnection;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Answers one call with whatever the input says. The first byte picks the call. Then come frames as a type, a length and
 * a payload, for the channel last opened. Type 0 ends that channel, a negative type sends raw bytes, and the length 255
 * stands for a frame of the largest size.
 */
public final class GuestFramesFuzzer {
    private static final int CAP = 100;
    private static final Command COMMAND = Command.of("true").withMaxOutputBytes(CAP);
    private static final int LARGEST = 255;

    private final ByteBuffer rest;
    private final AtomicInteger lastChannel = new AtomicInteger();
    private final ByteArrayOutputStream dataSent = new ByteArrayOutputStream();

    private GuestFramesFuzzer(ByteBuffer rest) {
        this.rest = rest;
    }

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length == 0) {
            return;
        }
        check(Arrays.equals(GuestPaths.encode(GuestPaths.decode(input, 0, input.length)), input), "a name changed");

        GuestFramesFuzzer fuzzer = new GuestFramesFuzzer(ByteBuffer.wrap(input, 1, input.length - 1));
        ScriptedGuest guest = new ScriptedGuest((self, type, channel) -> fuzzer.answer(self, channel));
        try (Sandbox sandbox = guest.connect()) {
            fuzzer.call(sandbox, input[0] & 0xFF);
        } catch (SandboxException | IOException e) {
            checkFailure(e);
        }
        check(guest.destroyed.get() == 1, "the sandbox was not destroyed exactly once");
    }

    private void answer(ScriptedGuest guest, int channel) {
        if (lastChannel.getAndSet(channel) == channel) {
            return;
        }
        while (rest.remaining() >= 2) {
            int type = rest.get();
            if (type == 0) {
                guest.say(ScriptedGuest.frame(ScriptedGuest.END, channel, 0));
                return;
            }
            byte[] payload = nextPayload();
            if (type < 0) {
                guest.say(payload);
                break;
            }
            if (type == ScriptedGuest.DATA) {
                dataSent.writeBytes(payload);
            }
            guest.say(ScriptedGuest.frame(type, channel, payload));
        }
        guest.say(new byte[0]);
    }

    private byte[] nextPayload() {
        int length = rest.get() & 0xFF;
        byte[] payload = new byte[length == LARGEST ? Frame.MAX_PAYLOAD : Math.min(length, rest.remaining())];
        if (length == LARGEST) {
            Arrays.fill(payload, (byte) rest.position());
        } else {
            rest.get(payload);
        }
        return payload;
    }

    private void call(Sandbox sandbox, int choice) throws IOException {
        switch (choice % 12) {
            case 0 -> checkResult(sandbox.run(COMMAND));
            case 1 -> sandbox.read(List.of("a", "b"), CAP, (path, bytes) -> check(bytes.length <= CAP, "over the cap"));
            case 2 -> checkEntries(sandbox.walk(".", path -> true, 5));
            case 3 -> sandbox.write(List.of(SandboxFile.of("a", "text")));
            case 4 -> sandbox.killAll();
            case 5 -> checkEntries(sandbox.walkChanges(path -> true, 5));
            case 6 -> converse(sandbox.start(COMMAND), RunningCommand::interrupt);
            case 7 -> converse(sandbox.start(COMMAND.withTerminal(80, 24)), command -> command.resize(100, 30));
            case 8 -> exchange(sandbox.connect(80));
            case 9 -> checkReceived(sandbox.open("a", 4L * Frame.MAX_PAYLOAD));
            case 10 -> sandbox.write("a", new ByteArrayInputStream(new byte[CAP]));
            default ->
                sandbox.tunnel(() -> {
                    throw new IOException("refused");
                });
        }
    }

    private static void converse(RunningCommand command, Consumer<RunningCommand> control) {
        try (command) {
            try (OutputStream stdin = command.stdin()) {
                stdin.write(new byte[CAP]);
            } catch (IOException e) {
                checkFailure(e);
            }
            control.accept(command);
            checkResult(command.result().join());
            check(command.readStdout(Duration.ZERO).bytes().length <= CAP, "unread output is over the cap");
        } catch (CompletionException e) {
            checkFailure(e.getCause());
        }
    }

    private void exchange(PortConnection connection) throws IOException {
        try {
            connection.write(ByteBuffer.allocate(CAP));
            connection.shutdownOutput();
        } catch (IOException e) {
            checkFailure(e);
        }
        checkReceived(Channels.newInputStream(connection));
    }

    /** Raw bytes may add to what was sent, but only at its end. */
    private void checkReceived(InputStream stream) throws IOException {
        try (stream) {
            byte[] received = stream.readAllBytes();
            byte[] sent = dataSent.toByteArray();
            int common = Math.min(received.length, sent.length);
            check(Arrays.equals(received, 0, common, sent, 0, common), "bytes changed on their way");
        }
    }

    private static void checkResult(CommandResult result) {
        check(result.stdout().bytes().length <= CAP && result.exitCode() >>> 8 == 0, "a result is out of range");
    }

    private static void checkEntries(List<FileInfo> entries) {
        check(entries.size() <= 5, "too many entries");
        entries.forEach(entry -> check(
                !("/" + entry.path() + "/").matches("(?s).*(/\\.{0,2}/|\\x00).*") && entry.size() >= 0,
                "an entry leads outside"));
    }

    private static void checkFailure(Throwable failure) {
        if (failure instanceof SandboxException known) {
            check(known.kind() != SandboxException.Kind.TIMED_OUT || lateServer(known), "the host waited in vain");
        } else if (!(failure instanceof IOException)) {
            throw new AssertionError(failure);
        }
        check(failure.getMessage().chars().noneMatch(Character::isISOControl), "a message is not printable");
    }

    /** The one timeout that a guest may report. */
    private static boolean lateServer(SandboxException failure) {
        return failure.getMessage().contains("is not accepting connections");
    }

    private static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }
}
