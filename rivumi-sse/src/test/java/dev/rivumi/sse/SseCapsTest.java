package dev.rivumi.sse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.sse.SseException.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SseCapsTest {
    private static final SseOptions WHATWG = SseOptions.whatwg();

    @ParameterizedTest
    @ValueSource(strings = {"data: ", ": ", "event: ", "id: ", ""})
    void anEndlessLineStopsAtTheCap(String start) {
        EndlessStream stream = new EndlessStream(start, "x");

        assertThatThrownBy(SseReader.open(stream, WHATWG.withMaxLineBytes(100_000))::next)
                .isInstanceOfSatisfying(
                        SseException.class, e -> assertThat(e.kind()).isEqualTo(Kind.LINE_TOO_LONG))
                .hasMessageContainingAll("100000 bytes", "withMaxLineBytes");
        assertThat(stream.position()).isBetween(100_001L, 110_000L);
    }

    @Test
    void theNewlinesThatJoinEmptyDataLinesCount() {
        String stream = "data\n".repeat(100_000) + "\n";

        assertThat(read(stream, WHATWG.withMaxEventBytes(99_999)).data()).containsExactly("\n".repeat(99_999));
        assertThat(read(stream, WHATWG.withMaxEventBytes(99_998)).failure()).isEqualTo(Kind.EVENT_TOO_LARGE);
    }

    @Test
    void capsCountBytesAndNotCharacters() {
        String stream = "data: " + "🌍".repeat(25) + "\r\n\r\n";

        assertThat(read(stream, WHATWG.withMaxEventBytes(100).withMaxLineBytes(106))
                        .events())
                .hasSize(1);
        assertThat(read(stream, WHATWG.withMaxEventBytes(99)).failure()).isEqualTo(Kind.EVENT_TOO_LARGE);
        assertThat(read(stream, WHATWG.withMaxLineBytes(105)).failure()).isEqualTo(Kind.LINE_TOO_LONG);
    }

    @ParameterizedTest
    @ValueSource(ints = {8191, 8192, 8193, 16_384, 20_000})
    void linesOfExactlyTheCapPassWhereverTheBufferEnds(int cap) {
        String stream = ("data:" + "x".repeat(cap - 5) + "\r\n\r\n").repeat(5);

        assertThat(read(stream, WHATWG.withMaxLineBytes(cap)).events()).hasSize(5);
        assertThat(read(stream, WHATWG.withMaxLineBytes(cap - 1)).failure()).isEqualTo(Kind.LINE_TOO_LONG);
    }

    @Test
    void theStreamsSizeAndEventCountCanBeCapped() {
        String stream = "data: a\n\n".repeat(3);

        assertThat(read(stream, WHATWG.withMaxStreamBytes(27).withMaxEvents(3)).failure())
                .isNull();
        assertThat(read(stream, WHATWG.withMaxStreamBytes(26)).failure()).isEqualTo(Kind.STREAM_TOO_LARGE);
        assertThat(read(stream, WHATWG.withMaxStreamBytes(26)).events()).hasSize(2);
        assertThat(read(stream, WHATWG.withMaxEvents(2)).failure()).isEqualTo(Kind.TOO_MANY_EVENTS);
        assertThat(read(stream, WHATWG.withMaxEvents(2)).events()).hasSize(2);
    }

    /** Searching or copying the line again at each one-byte read would take hours, and meet the watchdog. */
    @ParameterizedTest
    @ValueSource(ints = {1460, 1})
    void aLineOfEightMebibytesInSmallReadsTakesLinearTime(int readSize) {
        String data = "x".repeat(8 << 20);

        Outcome outcome = Outcome.read(("data: " + data + "\n\n").getBytes(UTF_8), SseOptions.strict(), () -> readSize);

        assertThat(outcome.data()).singleElement().matches(data::equals);
    }

    @Test
    void anEventOfMillionsOfLinesTakesLinearTime() {
        assertThat(read("data:xy\n".repeat(3_000_000) + "\n", WHATWG).data())
                .singleElement()
                .matches(data -> data.length() == 8_999_999);
    }

    @Test
    void impossibleCapsAreRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> WHATWG.withMaxLineBytes(0));
        assertThatIllegalArgumentException().isThrownBy(() -> WHATWG.withMaxEventBytes(Integer.MAX_VALUE));
        assertThatIllegalArgumentException().isThrownBy(() -> WHATWG.withMaxStreamBytes(-1));
        assertThatIllegalArgumentException().isThrownBy(() -> WHATWG.withMaxEvents(0));
    }

    private static Outcome read(String stream, SseOptions options) {
        return Outcome.read(stream.getBytes(UTF_8), options, Outcome.WHOLE);
    }
}
