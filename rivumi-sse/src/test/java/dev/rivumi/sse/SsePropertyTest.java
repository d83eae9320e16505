package dev.rivumi.sse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SsePropertyTest {
    /** One byte in each character. */
    private static final String[] PIECES =
            ("data|data:|data: |data: |event: |id: |id|retry: |:| |\n|\n|\n\n|\n\n|\r|\r\n"
                            + "|\r\r|x|hello, world|7|99999999999|\0|\t|\u000B|\u000E|\u00EF\u00BB\u00BF|\u00EF\u00BF\u00BD"
                            + "|\u00C3\u00A9|\u00F0\u009F\u008C\u008D|\u00ED\u00A0\u0080|\u00E2\u0082|\u00FF|\u008A|\u008D")
                    .split("\\|");

    @Test
    void anyStreamUnderAnyCapsAndSplitsMatchesTheReference() {
        Set<SseException.Kind> seen = EnumSet.noneOf(SseException.Kind.class);
        for (int seed = 0; seed < 10_000; seed++) {
            Random random = new Random(seed * 7919L);
            byte[] stream = stream(random);
            SseOptions options = options(random);
            Outcome expected = ReferenceDecoder.decode(stream, options);

            assertThat(List.of(
                            Outcome.read(stream, options, Outcome.WHOLE),
                            Outcome.read(stream, options, () -> 1 + random.nextInt(20)),
                            Outcome.feed(stream, options, () -> random.nextInt(20)),
                            Outcome.feed(stream, options, () -> 1)))
                    .as("seed %d", seed)
                    .containsOnly(expected);
            assertThat(Outcome.subscribe(stream, options, () -> 1 + random.nextInt(20)))
                    .as("seed %d", seed)
                    .isEqualTo(new Outcome(expected.events(), "", Optional.empty(), expected.failure()));
            if (expected.failure() != null) {
                seen.add(expected.failure());
            }
        }
        assertThat(seen).containsExactlyInAnyOrder(SseException.Kind.values());
    }

    @Test
    void eventsOfAnySizeSurviveEncodingAndTheBuffersGrowth() {
        for (int seed = 0; seed < 20; seed++) {
            Random random = new Random(seed);
            List<SseEvent> events = new ArrayList<>();
            ByteArrayOutputStream stream = new ByteArrayOutputStream();
            for (int i = 0; i < 20; i++) {
                String head = new String(stream(random), UTF_8).replace("\r", "");
                String data = head + "é".repeat(random.nextInt(1 << random.nextInt(21)));
                events.add(SseEvent.of("t" + i, data, "" + i));
                stream.writeBytes(SseEncoder.event("t" + i, data, "" + i));
            }
            byte[] bytes = stream.toByteArray();
            assertThat(Outcome.read(bytes, SseOptions.strict(), () -> 1 + random.nextInt(30_000))
                            .events())
                    .isEqualTo(events);
            assertThat(Outcome.feed(bytes, SseOptions.strict(), Outcome.WHOLE).events())
                    .isEqualTo(events);
        }
    }

    @Test
    void everyRunOfFourBoundaryBytesDecodesAsTheStandardSays() {
        byte[] edges = HexFormat.of().parseHex("417f808f909fa0bdbfc1c2e0e1edeff0f1f4f5");
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        for (int i = 0; i < Math.pow(edges.length, 4); i++) {
            stream.writeBytes("data:".getBytes(UTF_8));
            for (int place = 0, rest = i; place < 4; place++, rest /= edges.length) {
                stream.write(edges[rest % edges.length]);
            }
            stream.writeBytes("\n\n".getBytes(UTF_8));
        }
        assertThat(Outcome.read(stream.toByteArray(), SseOptions.whatwg(), Outcome.WHOLE)
                        .data())
                .isEqualTo(ReferenceDecoder.decode(stream.toByteArray(), SseOptions.whatwg())
                        .data());
    }

    @Test
    void theFuzzTargetHoldsOnGeneratedStreams() {
        Random random = new Random(1);
        for (int i = 0; i < 1000; i++) {
            byte[] input = stream(random);
            assertThatCode(() -> SseFuzzer.fuzzerTestOneInput(input)).doesNotThrowAnyException();
        }
    }

    private static byte[] stream(Random random) {
        StringBuilder stream = new StringBuilder();
        for (int left = random.nextInt(60); left > 0; left--) {
            stream.append(random.nextInt(6) == 0 ? "\ndata:" : PIECES[random.nextInt(PIECES.length)]);
        }
        return stream.toString().getBytes(ISO_8859_1);
    }

    private static SseOptions options(Random random) {
        SseOptions options = random.nextInt(3) == 0 ? SseOptions.strict() : SseOptions.whatwg();
        options = random.nextInt(4) == 0 ? options.withMaxLineBytes(1 + random.nextInt(40)) : options;
        options = random.nextInt(4) == 0 ? options.withMaxEventBytes(1 + random.nextInt(40)) : options;
        options = random.nextInt(4) == 0 ? options.withMaxStreamBytes(1 + random.nextInt(200)) : options;
        return random.nextInt(4) == 0 ? options.withMaxEvents(1 + random.nextInt(3)) : options;
    }
}
