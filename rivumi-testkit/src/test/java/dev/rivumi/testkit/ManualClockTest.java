package dev.rivumi.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ManualClockTest {
    private final ManualClock clock = ManualClock.at(Instant.EPOCH);

    @Test
    void movesOnlyWhenToldAndLosesNoConcurrentStep() {
        assertThat(clock.millis()).isZero();
        IntStream.range(0, 10_000).parallel().forEach(step -> clock.advance(Duration.ofMillis(1)));
        assertThat(clock.millis()).isEqualTo(10_000);
        clock.advance(Duration.ofSeconds(-1));
        assertThat(clock.millis()).isEqualTo(9_000);
    }

    @Test
    void aViewInAnotherZoneSharesTheTime() {
        ManualClock view = clock.withZone(ZoneOffset.ofHours(9));
        clock.set(Instant.ofEpochSecond(42));
        assertThat(view.instant()).isEqualTo(Instant.ofEpochSecond(42));
        assertThat(view.getZone()).isEqualTo(ZoneOffset.ofHours(9));
    }
}
