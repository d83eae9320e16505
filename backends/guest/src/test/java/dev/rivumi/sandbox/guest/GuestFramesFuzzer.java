package dev.rivumi.sandbox.guest;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Answers one call with whatever the input says. The first byte picks the call. Then come frames as a type, a length and
 * a payload, for the channel last opened; type 0 ends that channel, and a negative type sends raw bytes.
 */
public final class GuestFramesFuzzer {
    private static final int CAP = 100;

    private GuestFramesFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length == 0) {
            return;
        }
        check(Arrays.equals(GuestPaths.encode(GuestPaths.decode(input, 0, input.length)), input), "a name changed");

        ByteBuffer rest = ByteBuffer.wrap(input, 1, input.length - 1);
        AtomicInteger lastChannel = new AtomicInteger();
        ScriptedGuest guest = new ScriptedGuest((self, type, channel) -> {
            if (lastChannel.getAndSet(channel) != channel) {
                answer(self, rest, channel);
            }
        });
        try (Sandbox sandbox = guest.connect()) {
            call(sandbox, input[0] & 0xFF);
        } catch (SandboxException e) {
            check(e.kind() != SandboxException.Kind.TIMED_OUT, "the host waited on a stream that had ended");
            check(e.getMessage().chars().noneMatch(Character::isISOControl), "a message is not printable");
        }
        check(guest.destroyed.get() == 1, "the sandbox was not destroyed exactly once");
    }

    private static void answer(ScriptedGuest guest, ByteBuffer rest, int channel) {
        while (rest.remaining() >= 2) {
            int type = rest.get();
            if (type == 0) {
                guest.say(ScriptedGuest.frame(ScriptedGuest.END, channel, 0));
                return;
            }
            byte[] payload = new byte[Math.min(rest.get() & 0xFF, rest.remaining())];
            rest.get(payload);
            if (type < 0) {
                guest.say(payload);
                break;
            }
            guest.say(ScriptedGuest.frame(type, channel, payload));
        }
        guest.say(new byte[0]);
    }

    private static void call(Sandbox sandbox, int choice) {
        switch (choice % 6) {
            case 0 -> {
                CommandResult result = sandbox.run(Command.of("true").withMaxOutputBytes(CAP));
                check(
                        result.stdout().bytes().length <= CAP && result.exitCode() >>> 8 == 0,
                        "a result is out of range");
            }
            case 1 -> sandbox.read(List.of("a", "b"), CAP, (path, bytes) -> check(bytes.length <= CAP, "over the cap"));
            case 2 -> {
                List<FileInfo> entries = sandbox.walk(".", path -> true, 5);
                check(entries.size() <= 5, "too many entries");
                entries.forEach(entry -> check(
                        !("/" + entry.path() + "/").matches("(?s).*(/\\.{0,2}/|\\x00).*") && entry.size() >= 0,
                        "an entry leads outside"));
            }
            case 3 -> sandbox.write(List.of(SandboxFile.of("a", "text")));
            case 4 -> sandbox.killAll();
            default ->
                sandbox.tunnel(() -> {
                    throw new IOException("refused");
                });
        }
    }

    private static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }
}
