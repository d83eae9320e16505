package dev.rivumi.sandbox.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import okio.Buffer;
import okio.Okio;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ContainerStreamsTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 3, 8, 9, 100_000})
    void separatesTheStreamsHoweverTheBytesAreSplit(int chunk) throws IOException {
        Buffer wire = new Buffer();
        frame(wire, 1, "ab");
        frame(wire, 2, "x".repeat(10_000) + "last words");
        frame(wire, 1, "");
        frame(wire, 0, "c");
        frame(wire, 3, "!");
        ContainerStreams attachment = attach(wire, chunk);

        assertThat(attachment.stdout()).hasContent("abc");
        assertThat(attachment.stderr()).endsWith("last words!").hasSize(4096);
    }

    @Test
    void aCutFrameOrUnframedTextIsAnError() {
        assertThatThrownBy(() -> attach(new Buffer().writeIntLe(1).writeInt(-1).writeUtf8("cut"), 99)
                        .stdout()
                        .readAllBytes())
                .isInstanceOf(EOFException.class);
        assertThatThrownBy(() -> attach(new Buffer().writeUtf8("Error: no such thing"), 99)
                        .stdout()
                        .read())
                .hasMessageContaining("not framed");
    }

    private static void frame(Buffer wire, int stream, String text) {
        wire.writeIntLe(stream).writeInt(text.length()).writeUtf8(text);
    }

    private static ContainerStreams attach(Buffer wire, int chunk) {
        okio.Source split = new okio.ForwardingSource(wire) {
            @Override
            public long read(Buffer sink, long count) throws IOException {
                return super.read(sink, Math.min(count, chunk));
            }
        };
        return new ContainerStreams(Okio.buffer(split).inputStream(), OutputStream.nullOutputStream(), () -> {});
    }
}
