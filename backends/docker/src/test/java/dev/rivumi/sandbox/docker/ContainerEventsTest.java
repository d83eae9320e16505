package dev.rivumi.sandbox.docker;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContainerEventsTest {
    @AutoClose
    final FakeEngine engine = new FakeEngine();

    @ParameterizedTest
    @CsvSource({
        "true, 137, start:0 oom:60 die:60", "true, 137, die:60 oom:61", "false, 137, start:0 die:60",
        "false, 137, oom:10 die:60", "false, 137, oom:60 kill:60 die:60", "false, 0, oom:60 die:60"
    })
    void onlyADeathAtTheMomentOfTheEventIsOutOfMemory(boolean expected, String exitCode, String events) {
        String lines = Stream.of(events.split(" "))
                .map(event -> event.split(":"))
                .map(event -> FakeEngine.json(Map.of(
                                "Action",
                                event[0],
                                "timeNano",
                                Duration.ofSeconds(Long.parseLong(event[1])).toNanos(),
                                "Actor",
                                Map.of("Attributes", Map.of("exitCode", exitCode))))
                        + "\n")
                .collect(Collectors.joining());
        engine.on("GET /events", new MockResponse.Builder().body(lines).build());

        assertThat(ContainerEvents.ranOutOfMemory(engine.client(), "c1")).isEqualTo(expected);
    }
}
