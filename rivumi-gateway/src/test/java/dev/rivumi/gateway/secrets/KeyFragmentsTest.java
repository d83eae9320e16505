package dev.rivumi.gateway.secrets;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import okio.Buffer;
import org.junit.jupiter.api.Test;

class KeyFragmentsTest {
    private static final String KEY = "sk-Zq8xW3vKp0LmN7bT";

    @Test
    void aGuessCountsAsSentWhereverItStandsInARequest() {
        IntStream nearChunkEnds = IntStream.of(8 << 10, 16 << 10).flatMap(end -> IntStream.range(end - 12, end + 6));
        IntStream.concat(IntStream.range(0, 9), nearChunkEnds).forEach(before -> {
            for (int after = 0; after < 4; after++) {
                Buffer sent = new Buffer().writeUtf8(" ".repeat(before) + "w3Vk" + " ".repeat(after));

                assertThat(new KeyFragments(KEY, sent).hideIn("W3vK 3vKp"))
                        .as("after %d bytes and before %d", before, after)
                        .isEqualTo("W3vK ***");
                assertThat(sent.size()).isEqualTo(before + 4 + after);
            }
        });
    }
}
