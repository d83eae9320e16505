package dev.rivumi.sandbox.guest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FramesPropertyTest {
    private static final int STDERR = 6;
    private static final int INPUT_CLOSED = 26;

    @Test
    void aResultDoesNotDependOnHowTheStreamIsSplit() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            ByteArrayOutputStream stream = new ByteArrayOutputStream();
            List<ByteArrayOutputStream> outputs = List.of(new ByteArrayOutputStream(), new ByteArrayOutputStream());
            for (int frames = random.nextInt(8); frames > 0; frames--) {
                byte[] payload = bytes(random, 1 + random.nextInt(1 << random.nextInt(15)));
                int which = random.nextInt(2);
                outputs.get(which).writeBytes(payload);
                stream.writeBytes(ScriptedGuest.frame(which == 0 ? ScriptedGuest.DATA : STDERR, 2, payload));
            }
            int status = random.nextInt(256);
            stream.writeBytes(ScriptedGuest.frame(ScriptedGuest.EXIT, 2, status));
            stream.writeBytes(ScriptedGuest.frame(ScriptedGuest.END, 2, 0));

            try (Sandbox sandbox =
                    ScriptedGuest.answering(split(random, stream.toByteArray())).connect()) {
                CommandResult result = sandbox.run(Command.of("true"));

                assertThat(result.exitCode()).as("seed %d", seed).isEqualTo(status);
                assertThat(result.stdout().bytes())
                        .as("seed %d", seed)
                        .isEqualTo(outputs.get(0).toByteArray());
                assertThat(result.stderr().bytes())
                        .as("seed %d", seed)
                        .isEqualTo(outputs.get(1).toByteArray());
            }
        }
    }

    @Test
    void anyFramesGiveABoundedResultOrASandboxException() {
        Random random = new Random(7);
        for (int round = 0; round < 900; round++) {
            ByteArrayOutputStream input = new ByteArrayOutputStream();
            input.write(round);
            for (int frames = random.nextInt(6); frames > 0; frames--) {
                int type = random.nextInt(13) == 0 ? INPUT_CLOSED : random.nextInt(12) - 1;
                byte[] payload = bytes(random, type == ScriptedGuest.DATA ? random.nextInt(40) : 4);
                for (int i = 0; i < payload.length; i++) {
                    payload[i] = random.nextInt(3) == 0 ? payload[i] : 0;
                }
                input.writeBytes(new byte[] {(byte) type, (byte) payload.length});
                input.writeBytes(payload);
            }
            byte[] bytes = input.toByteArray();

            assertThatNoException()
                    .as(HexFormat.of().formatHex(bytes))
                    .isThrownBy(() -> GuestFramesFuzzer.fuzzerTestOneInput(bytes));
        }
    }

    private static byte[] bytes(Random random, int size) {
        byte[] bytes = new byte[size];
        random.nextBytes(bytes);
        return bytes;
    }

    private static byte[][] split(Random random, byte[] stream) {
        List<byte[]> pieces = new ArrayList<>();
        for (int from = 0; from < stream.length; ) {
            int to = Math.min(stream.length, from + 1 + random.nextInt(1 << random.nextInt(12)));
            pieces.add(Arrays.copyOfRange(stream, from, to));
            from = to;
        }
        return pieces.toArray(byte[][]::new);
    }
}
