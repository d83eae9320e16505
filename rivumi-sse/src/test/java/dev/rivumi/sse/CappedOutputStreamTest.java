package dev.rivumi.sse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import org.junit.jupiter.api.Test;

class CappedOutputStreamTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final CappedOutputStream capped = new CappedOutputStream(out, 100);

    @Test
    void capsAnotherFramingAfterDecoding() throws IOException {
        byte[] framed = Base64.getMimeEncoder().encode(new byte[100]);

        Base64.getMimeDecoder().wrap(new ByteArrayInputStream(framed)).transferTo(capped);

        assertThatThrownBy(() -> capped.write(1))
                .isInstanceOfSatisfying(
                        ContentTooLargeException.class,
                        e -> assertThat(e.maxBytes()).isEqualTo(100));
        assertThat(capped.written()).isEqualTo(out.size()).isEqualTo(100);
    }

    @Test
    void aRefusedWriteLeavesNoGap() throws IOException {
        capped.write(1);

        assertThatThrownBy(() -> capped.write(new byte[100])).isInstanceOf(ContentTooLargeException.class);
        assertThatThrownBy(() -> capped.write(2)).isInstanceOf(ContentTooLargeException.class);
        assertThat(out.toByteArray()).containsExactly(1);
    }

    @Test
    void aNegativeCapIsRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> new CappedOutputStream(out, -1));
    }
}
