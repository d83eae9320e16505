package dev.rivumi.sse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class SseDecoderTest {
    private static final byte[] EVENT = "data: a\n\n".getBytes(UTF_8);

    private final List<String> data = new ArrayList<>();
    private final SseDecoder decoder =
            SseDecoder.create(SseOptions.strict().withMaxEvents(1), event -> data.add(event.data()));

    @Test
    void deliversOnTheLastByteAndLetsTheCallerReuseItsArray() throws IOException {
        byte[] chunk = "..data: a\r..".getBytes(UTF_8);
        decoder.feed(chunk, 2, 8);
        assertThat(data).isEmpty();

        Arrays.fill(chunk, (byte) '\r');
        decoder.feed(chunk, 0, 1);
        assertThat(data).containsExactly("a");
    }

    @Test
    void aFailureRepeats() throws IOException {
        decoder.feed(EVENT);

        assertThatThrownBy(() -> decoder.feed(EVENT)).isInstanceOf(SseException.class);
        assertThatThrownBy(() -> decoder.feed(EVENT)).isInstanceOf(SseException.class);
        assertThatThrownBy(decoder::finish).isInstanceOf(SseException.class);
        assertThat(data).hasSize(1);
    }

    @Test
    void takesNothingAfterFinishing() throws IOException {
        decoder.finish();

        assertThatIllegalStateException().isThrownBy(() -> decoder.feed(EVENT));
    }

    @Test
    void aListenersFailureEndsTheDecoder() {
        IOException failure = new IOException("the client left");
        SseDecoder failing = SseDecoder.create(SseOptions.strict(), event -> {
            throw failure;
        });

        assertThatThrownBy(() -> failing.feed(EVENT)).isSameAs(failure);
        assertThatIllegalStateException().isThrownBy(() -> failing.feed(EVENT));
    }
}
