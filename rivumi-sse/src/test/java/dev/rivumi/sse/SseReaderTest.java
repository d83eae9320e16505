package dev.rivumi.sse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.sse.SseException.Kind;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SseReaderTest {
    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r", "\r\n"})
    void readsEveryFieldWithAnyLineEnd(String lineEnd) {
        String stream = "\uFEFFevent: add\nid: 1\nretry: 250\ndata:  a \ndata\n: note\nother: x\ndata:b\n\ndata: 你\n\n";

        Outcome outcome = Outcome.read(stream.replace("\n", lineEnd).getBytes(UTF_8), SseOptions.strict(), () -> 1);

        assertThat(outcome.events())
                .containsExactly(SseEvent.of("add", " a \n\nb", "1"), SseEvent.of("message", "你", "1"));
        assertThat(outcome.retry()).contains(Duration.ofMillis(250));
        assertThat(outcome.failure()).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"data: b", "data: b\n", "data: b\r\n", "event: x\n", "id: 2\n", "da"})
    void anUnfinishedEventIsDroppedOrRefused(String tail) {
        String stream = "id: 1\ndata: a\n\n" + tail;

        assertThat(read(stream, SseOptions.whatwg()).data()).containsExactly("a");
        assertThat(read(stream, SseOptions.whatwg()).failure()).isNull();
        assertThat(read(stream, SseOptions.strict()).data()).containsExactly("a");
        assertThat(read(stream, SseOptions.strict()).failure()).isEqualTo(Kind.TRUNCATED);
        assertThat(read(stream, SseOptions.strict()).lastEventId()).isEqualTo("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ": ping\n", ": pi", "retry: 5\n", "\n\n"})
    void endingBetweenEventsIsClean(String tail) {
        assertThat(read("data: a\n\n" + tail, SseOptions.strict()).failure()).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"data: ", "event: ", "id: ", "retry: ", ": ", "other"})
    void strictRefusesInvalidUtf8Anywhere(String field) {
        String stream = "data: a\n\n" + field + "\u00FF\n\n";

        assertThat(read(stream, SseOptions.strict()).failure()).isEqualTo(Kind.INVALID_UTF8);
        assertThat(read(stream, SseOptions.whatwg()).failure()).isNull();
    }

    @Test
    void anEncodedSurrogateBecomesThreeReplacementCharacters() {
        assertThat(read("data: \u00ED\u00A0\u0080\n\n", SseOptions.whatwg()).data())
                .containsExactly("\uFFFD\uFFFD\uFFFD");
    }

    @Test
    void strictAcceptsAReplacementCharacterThatWasSent() {
        assertThat(read("data: \u00EF\u00BF\u00BD\n\n", SseOptions.strict()).data())
                .containsExactly("\uFFFD");
    }

    @Test
    void aHugeRetrySaturates() {
        assertThat(read("retry: " + "9".repeat(40) + "\n", SseOptions.whatwg()).retry())
                .contains(Duration.ofMillis(Long.MAX_VALUE));
    }

    @Test
    void theLastEventIdNeverRunsAheadOfTheCaller() throws IOException {
        SseReader reader = open("id: 1\ndata: a\n\nid: 2\ndata: b\n\nid: 3\n\n", SseOptions.strict());

        assertThat(reader.next().lastEventId()).isEqualTo(reader.lastEventId()).isEqualTo("1");
        assertThat(reader.next().lastEventId()).isEqualTo(reader.lastEventId()).isEqualTo("2");
        assertThat(reader.next()).isNull();
        assertThat(reader.lastEventId()).isEqualTo("3");
    }

    @Test
    void aFailureRepeats() {
        SseReader reader = open("data: \u00FF\n\ndata: b\n\n", SseOptions.strict());

        assertThatThrownBy(reader::next).isInstanceOf(SseException.class);
        assertThatThrownBy(reader::next).isInstanceOf(SseException.class);
    }

    @Test
    void overASocketEventsArriveAtOnceAndATimeoutLosesNothing() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
                Socket sender = server.accept()) {
            SseReader reader = SseReader.open(client.getInputStream(), SseOptions.strict());
            client.setSoTimeout(60_000);
            sender.getOutputStream().write("data: a\r\r".getBytes(UTF_8));
            assertThat(reader.next().data()).isEqualTo("a");

            sender.getOutputStream().write("\ndata: b".getBytes(UTF_8));
            client.setSoTimeout(20);
            assertThatThrownBy(reader::next).isInstanceOf(SocketTimeoutException.class);
            client.setSoTimeout(60_000);
            sender.getOutputStream().write("c\n\n".getBytes(UTF_8));
            assertThat(reader.next().data()).isEqualTo("bc");

            reader.close();
            assertThat(client.isClosed()).isTrue();
            assertThatIOException().isThrownBy(reader::next).withMessageContaining("SseReader is closed");
        }
    }

    @Test
    void anEventsSummaryIsSafeToLog() {
        assertThat(SseEvent.of("a\u001B[2J", "secret", "").toString()).doesNotContain("secret", "\u001B");
    }

    private static SseReader open(String bytes, SseOptions options) {
        return SseReader.open(new ByteArrayInputStream(bytes.getBytes(ISO_8859_1)), options);
    }

    private static Outcome read(String bytes, SseOptions options) {
        return Outcome.read(bytes.getBytes(ISO_8859_1), options, Outcome.WHOLE);
    }
}
