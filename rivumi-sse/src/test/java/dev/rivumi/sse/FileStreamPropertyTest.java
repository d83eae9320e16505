package dev.rivumi.sse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.sse.FileStreamException.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;

/** Each repetition is one seed, and one random file. */
class FileStreamPropertyTest {
    private static final int SEEDS = 40;
    private static final String[] CHARACTERS = {"a", "\n", "\r", "\0", "\"", "\\", "é", "€", "🌍", "\uFEFF", "\uFFFD"};

    private final Random random;
    private final List<String> events = new ArrayList<>();
    private final byte[] file;

    FileStreamPropertyTest(RepetitionInfo repetition) {
        random = new Random(repetition.getCurrentRepetition());
        boolean binary = repetition.getCurrentRepetition() % 2 == 0;
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        for (int chunks = 1 + random.nextInt(4); chunks > 0; chunks--) {
            byte[] bytes = new byte[1 + random.nextInt(20)];
            random.nextBytes(bytes);
            StringBuilder text = new StringBuilder();
            for (byte b : bytes) {
                text.append(CHARACTERS[Math.floorMod(b, CHARACTERS.length)]);
            }
            content.writeBytes(binary ? bytes : text.toString().getBytes(UTF_8));
            events.add(FileStreams.chunk(binary ? Base64.getEncoder().encodeToString(bytes) : text.toString()));
        }
        file = content.toByteArray();
        events.add(0, FileStreams.metadata(file.length, binary));
        events.add(FileStreams.complete(file.length));
    }

    @RepeatedTest(SEEDS)
    void passesAtItsSizeAndFailsOneBelow() throws IOException {
        assertThat(decode(body(), file.length)).isEqualTo(file);
        assertThatThrownBy(() -> decode(body(), file.length - 1)).isInstanceOf(ContentTooLargeException.class);
    }

    @RepeatedTest(SEEDS)
    void everyCutIsIncomplete() {
        byte[] body = body();
        for (int length = 0; length < body.length; length++) {
            byte[] cut = Arrays.copyOf(body, length);
            assertThatThrownBy(() -> decode(cut, file.length))
                    .isInstanceOfSatisfying(
                            FileStreamException.class, e -> assertThat(e.kind()).isEqualTo(Kind.INCOMPLETE));
        }
    }

    @RepeatedTest(SEEDS)
    void aLostOrRepeatedEventIsRefused() {
        int index = random.nextInt(events.size());
        events.set(index, events.get(index).repeat(random.nextBoolean() ? 0 : 2));

        assertThatThrownBy(() -> decode(body(), 10_000)).isInstanceOf(FileStreamException.class);
    }

    @RepeatedTest(SEEDS)
    void theFuzzTargetHoldsOnDamagedStreams() {
        for (int i = 0; i < 50; i++) {
            byte[] input = ("\u007F" + String.join("", events)).getBytes(UTF_8);
            input[random.nextInt(input.length)] = (byte) random.nextInt();
            assertThatCode(() -> FileStreamFuzzer.fuzzerTestOneInput(input)).doesNotThrowAnyException();
        }
    }

    private byte[] body() {
        return String.join("", events).getBytes(UTF_8);
    }

    private byte[] decode(byte[] body, long cap) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        FileStreamDecoder.decode(Outcome.inPieces(body, () -> 1 + random.nextInt(50)), out, cap);
        return out.toByteArray();
    }
}
