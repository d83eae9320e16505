package dev.rivumi.sse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SseBodyHandlersTest {
    private static final HttpClient CLIENT = HttpClient.newHttpClient();
    private static final String EVENTS = "200 OK\r\nContent-Type: text/event-stream; charset=utf-8";

    @AutoClose
    private Socket server;

    @Test
    void eventsArriveAsTheyAreSentAndRequested() throws Exception {
        Recorder recorder = open(EVENTS, SseOptions.strict()).request(1);

        send("data: a\n\ndata: b\n\n");
        assertThat(recorder.first.get().data()).isEqualTo("a");
        send("data: é\n\n");
        server.close();
        assertThat(recorder.data()).containsExactly("a");

        recorder.request(Long.MAX_VALUE).request(Long.MAX_VALUE).end.get();
        assertThat(recorder.data()).containsExactly("a", "b", "é");
    }

    @Test
    void aSubscriberThatWantsNoMoreStallsTheServerAndCancellingHangsUp() throws Exception {
        Recorder recorder = open(EVENTS, SseOptions.strict()).request(1);
        AtomicLong sent = new AtomicLong();
        CompletableFuture<Void> hungUp = CompletableFuture.runAsync(() -> assertHangsUp("data: x\n\n", sent));

        recorder.first.get();
        for (long before = -1; before != sent.get() && sent.get() < 64 << 20; TimeUnit.MILLISECONDS.sleep(200)) {
            before = sent.get();
        }
        assertThat(sent.get()).as("no more than the sockets hold").isLessThan(64 << 20);
        recorder.subscription.get().cancel();

        hungUp.get();
        assertThat(recorder.events).hasSize(1);
        assertThat(recorder.end).isNotDone();
    }

    @Test
    void anEndlessLineFailsAtTheCapAndHangsUp() throws Exception {
        Recorder recorder =
                open(EVENTS, SseOptions.strict().withMaxLineBytes(100)).request(2);

        send("data: a\n\n");
        assertHangsUp("x", new AtomicLong());

        assertThatThrownBy(recorder.end::get)
                .cause()
                .isInstanceOfSatisfying(
                        SseException.class, e -> assertThat(e.kind()).isEqualTo(SseException.Kind.LINE_TOO_LONG));
        assertThat(recorder.data()).containsExactly("a");
    }

    @Test
    void aBrokenConnectionIsAFailure() throws Exception {
        Recorder recorder =
                open(EVENTS + "\r\nContent-Length: 99", SseOptions.whatwg()).request(2);

        send("data: a\n\n");
        recorder.first.get();
        server.close();

        assertThatThrownBy(recorder.end::get).hasCauseInstanceOf(IOException.class);
    }

    @ParameterizedTest
    @CsvSource({"500, text/event-stream", "200, text/html"})
    void anotherKindOfReplyIsNamedAndNotRead(String status, String type) throws Exception {
        Recorder recorder = open(status + " X\r\nContent-Type: " + type, SseOptions.whatwg());

        assertThatThrownBy(recorder.end::get)
                .cause()
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll(status, type);
        assertHangsUp("data: x\n\n", new AtomicLong());
    }

    @Test
    void noContentIsAnEmptyStream() throws Exception {
        Recorder recorder = open("204 No Content", SseOptions.strict()).request(1);

        recorder.end.get();
        assertThat(recorder.events).isEmpty();
    }

    @Test
    void askingForNothingIsAnError() throws Exception {
        assertThatThrownBy(open(EVENTS, SseOptions.strict()).request(0).end::get)
                .hasCauseInstanceOf(IllegalArgumentException.class);
    }

    private Recorder open(String head, SseOptions options) throws Exception {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            URI url = URI.create("http://127.0.0.1:" + listener.getLocalPort());
            var response = CLIENT.sendAsync(HttpRequest.newBuilder(url).build(), SseBodyHandlers.ofPublisher(options));
            server = listener.accept();
            BufferedReader request = new BufferedReader(new InputStreamReader(server.getInputStream(), UTF_8));
            assertThat(request.lines().takeWhile(line -> !line.isEmpty()).toList())
                    .startsWith("GET / HTTP/1.1");
            send("HTTP/1.1 " + head + "\r\nConnection: close\r\n\r\n");
            return Recorder.of(response.get().body());
        }
    }

    private void assertHangsUp(String repeated, AtomicLong sent) {
        String block = repeated.repeat(4096);
        assertThatIOException().isThrownBy(() -> {
            while (sent.addAndGet(block.length()) < 1 << 30) {
                send(block);
            }
        });
    }

    private void send(String text) throws IOException {
        server.getOutputStream().write(text.getBytes(UTF_8));
    }
}
