package dev.rivumi.sse;

import static dev.rivumi.sse.FileStreams.chunk;
import static dev.rivumi.sse.FileStreams.complete;
import static dev.rivumi.sse.FileStreams.event;
import static dev.rivumi.sse.FileStreams.metadata;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.rivumi.sse.FileStreamException.Kind;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class FileStreamDecoderTest {
    private static final String TEXT = metadata(6, false);
    private static final String BINARY = metadata(6, true);
    private static final String WHOLE = TEXT + chunk("secret") + complete(6);

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    static Stream<Arguments> faults() {
        return Stream.of(
                arguments(Kind.NOT_SSE, "secret"),
                arguments(Kind.NOT_SSE, "secret\n\nmore\n"),
                arguments(Kind.NOT_SSE, "\u0089PNG\r\n\u001A\n"),
                arguments(Kind.NOT_SSE, "{\"error\":\"secret\"}"),
                arguments(Kind.NOT_SSE, "name: secret\ndata: yaml\n\n"),
                arguments(Kind.CORRUPT, event("secret")),
                arguments(Kind.CORRUPT, TEXT + event("{'type':'chunk','data':secret}") + complete(6)),
                arguments(Kind.CORRUPT, TEXT + event("{'type':'chunk','data':'secret'")),
                arguments(Kind.CORRUPT, TEXT + event("{'type':'chunk','data':'secret'} {}")),
                arguments(Kind.CORRUPT, TEXT + event("{'type':'chunk','data':'secret','data':'public'}")),
                arguments(Kind.CORRUPT, TEXT + event("{'type':'chunk','data':123456}")),
                arguments(Kind.CORRUPT, TEXT + event("{'type':'chunk','data':'\\ud83c'}")),
                arguments(Kind.CORRUPT, TEXT + event("{'data':'secret'}")),
                arguments(Kind.CORRUPT, TEXT + event("{'type':'x','y':" + "[".repeat(100_000))),
                arguments(Kind.CORRUPT, TEXT + chunk("\u00FF")),
                arguments(Kind.CORRUPT, BINARY + chunk("secret!!")),
                arguments(Kind.CORRUPT, BINARY + chunk("AA==AAAA")),
                arguments(Kind.CORRUPT, metadata(-1, false)),
                arguments(Kind.CORRUPT, event("{'type':'metadata','size':99999999999999999999}")),
                arguments(Kind.CORRUPT, event("{'type':'metadata'}")),
                arguments(Kind.CORRUPT, TEXT.replace("utf-8", "hex")),
                arguments(Kind.CORRUPT, TEXT.replace("false", "true")),
                arguments(Kind.ERROR_EVENT, event("{'type':'error','error':'File not found'}")),
                arguments(Kind.ERROR_EVENT, TEXT + chunk("sec") + event("{'type':'error'}")),
                arguments(Kind.WRONG_ORDER, chunk("secret") + TEXT),
                arguments(Kind.WRONG_ORDER, complete(0)),
                arguments(Kind.WRONG_ORDER, TEXT + WHOLE),
                arguments(Kind.WRONG_ORDER, WHOLE + chunk("more")),
                arguments(Kind.WRONG_ORDER, WHOLE + complete(6)),
                arguments(Kind.WRONG_ORDER, WHOLE + "data: {"),
                arguments(Kind.INCOMPLETE, ""),
                arguments(Kind.INCOMPLETE, TEXT + chunk("secret")),
                arguments(Kind.INCOMPLETE, WHOLE.strip()),
                arguments(Kind.SIZE_MISMATCH, TEXT + chunk("sec") + complete(3)),
                arguments(Kind.SIZE_MISMATCH, TEXT + chunk("secrets") + complete(6)),
                arguments(Kind.SIZE_MISMATCH, TEXT + chunk("secret") + complete(7)));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("faults")
    void eachFaultHasItsOwnErrorWhichQuotesNoContent(Kind kind, String bytes) {
        InputStream in = new ByteArrayInputStream(bytes.getBytes(ISO_8859_1));

        assertThatThrownBy(() -> FileStreamDecoder.decode(in, out, 100))
                .isInstanceOfSatisfying(
                        FileStreamException.class, e -> assertThat(e.kind()).isEqualTo(kind))
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }

    @Test
    void theSendersErrorIsQuotedSafely() {
        String error = event("{'type':'error','error':'File not found\\n\\u001b[2J" + "x".repeat(9000) + "'}");

        assertThatThrownBy(() -> decode(error, 1))
                .message()
                .contains("File not found")
                .doesNotContain("\n", "\u001B")
                .hasSizeLessThan(500);
    }

    @Test
    void anEmptyFilePassesACapOfZero() throws IOException {
        assertThat(decode(metadata(0, false) + complete(0), 0)).isZero();
    }

    @Test
    void exactlyTheCapPassesAsOneEscapedChunkLargerThanAnyDefault() throws IOException {
        int size = 4 << 20;

        assertThat(decode(metadata(size, false) + chunk("\0".repeat(size)) + complete(size), size))
                .isEqualTo(size);
    }

    @Test
    void exactlyTheCapPassesAsPaddedChunksOfOneByte() throws IOException {
        String padded = ": " + "x".repeat(20_000) + "\n" + chunk("/w==");

        assertThat(decode(metadata(1000, true) + padded.repeat(1000) + complete(1000), 1000))
                .isEqualTo(1000);
        assertThat(out.toByteArray()).containsOnly(0xFF);
    }

    @Test
    void oneByteMoreFailsBeforeAnyWriteWhenTheSizeIsHonest() {
        assertThatThrownBy(() -> decode(WHOLE, 5)).isInstanceOf(ContentTooLargeException.class);
        assertThat(out.size()).isZero();
    }

    @Test
    void oneByteMoreFailsWithinTheCapWhenTheSizeLies() {
        assertThatThrownBy(() -> decode(TEXT + chunk("abcd") + chunk("€") + complete(6), 6))
                .isInstanceOf(ContentTooLargeException.class);
        assertThat(out.toString(UTF_8)).isEqualTo("abcd");
    }

    @Test
    void toleratesWhatTheFormatAllows() throws IOException {
        String stream = "\uFEFFother: x\n\n: ping\n\nevent: file\n" + TEXT + event("{'type':'progress','data':{'a':1}}")
                + "data:{\"data\":\"a\\r\\n€\",\ndata:\"type\":\"chunk\"}\n\n" + complete(6) + ": bye\n";

        assertThat(decode(stream.replace("\n", "\r\n"), Long.MAX_VALUE)).isEqualTo(6);
        assertThat(out.toString(UTF_8)).isEqualTo("a\r\n€");
    }

    @Test
    void endlessFramingEnds() {
        InputStream comments = new EndlessStream(TEXT, ":" + "x".repeat(4000) + "\n");
        InputStream line = new EndlessStream(TEXT + "data: ", "x");

        assertThatThrownBy(() -> FileStreamDecoder.decode(comments, out, 6)).hasMessageContaining("withMaxStreamBytes");
        assertThatThrownBy(() -> FileStreamDecoder.decode(line, out, 6)).hasMessageContaining("withMaxLineBytes");
    }

    @Test
    void theCallerMayCapTheFramingButNotRelaxIt() {
        InputStream in = new ByteArrayInputStream(WHOLE.getBytes(UTF_8));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> FileStreamDecoder.decode(in, out, 6, SseOptions.whatwg()));
        assertThatThrownBy(() ->
                        FileStreamDecoder.decode(in, out, 6, SseOptions.strict().withMaxEvents(2)))
                .isInstanceOf(SseException.class);
    }

    private long decode(String stream, long cap) throws IOException {
        return FileStreamDecoder.decode(new ByteArrayInputStream(stream.getBytes(UTF_8)), out, cap);
    }
}
