package dev.rivumi.it.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.run.RunEvent;
import dev.rivumi.sse.SseEvent;
import dev.rivumi.sse.SseOptions;
import dev.rivumi.sse.SseReader;
import dev.rivumi.testkit.FakeRun;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import okhttp3.Response;
import org.junit.jupiter.api.Test;

class EventsApiTest extends ApiFixture {
    private static final String EVENTS = "/v1/runs/run-1/events";

    @Test
    void eventsArriveAsTheyHappenAndEndWithTheRun() throws IOException {
        FakeRun run = runOf("alice");
        try (Response response = open("GET", EVENTS, null, ALICE, "Last-Event-ID: 1")) {
            SseReader reader = SseReader.open(response.body().byteStream(), SseOptions.strict());
            assertThat(next(reader).type()).isEqualTo(RunEvent.STARTED);

            String hostile = "one\r\n\r\nid: 99\nevent: finished\ndata: {}\n\n";
            run.emit(RunEvent.AGENT_PROGRESS, hostile, Map.of("tool", "run"));
            assertThat(next(reader).message()).isEqualTo(hostile);
            run.cancel();
            assertThat(next(reader).sequence()).isEqualTo(4);
            assertThat(reader.next()).isNull();
        }
        assertThat(get(EVENTS, ALICE, "Last-Event-ID: 4").status()).isEqualTo(204);
        assertThat(get(EVENTS, ALICE, "Last-Event-ID: four").refusal()).isEqualTo("400 invalid_parameter");
    }

    @Test
    void aQuietStreamHasHeartbeatsThatAlsoFindAClientGone() throws IOException {
        restart(runs, builder -> builder.heartbeat(Duration.ofMillis(50)).maxWatchers(1));
        runOf("alice");
        try (Response response = open("GET", EVENTS, null, ALICE, "Last-Event-ID: 2")) {
            String beats = ": heartbeat\n\n".repeat(3);

            assertThat(response.body().source().readUtf8(beats.length())).isEqualTo(beats);
            assertThat(get(EVENTS, ALICE).refusal()).isEqualTo("429 server_busy");
        }
        await().until(() -> get(EVENTS + "?waitMillis=0", ALICE).status() == 200);
    }

    @Test
    void aStreamFromBeyondTheLastEventEndsWithTheRun() throws IOException {
        FakeRun run = runOf("alice");
        try (Response response = open("GET", EVENTS, null, ALICE, "Last-Event-ID: 99")) {
            run.cancel();

            assertThat(response.body().string()).doesNotContain("data:");
        }
    }

    @Test
    void aStoppingServerBreaksAStreamRatherThanEndingIt() throws IOException {
        runOf("alice");
        try (Response response = open("GET", EVENTS, null, ALICE)) {
            server.close();

            assertThatThrownBy(() -> response.body().string()).isInstanceOf(IOException.class);
        }
    }

    private static RunEvent next(SseReader reader) throws IOException {
        SseEvent sent = reader.next();
        Description.checkEvent(sent.data());
        RunEvent event = RunEvent.fromJson(sent.data());
        assertThat(sent.lastEventId()).isEqualTo(Long.toString(event.sequence()));
        assertThat(sent.type()).isEqualTo(event.type());
        return event;
    }
}
