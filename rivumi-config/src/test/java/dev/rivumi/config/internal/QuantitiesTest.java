package dev.rivumi.config.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantitiesTest {
    @ParameterizedTest
    @CsvSource({"500ms, PT0.5S", "30s, PT30S", "10 m, PT10M", "1h30m, PT90M", "1.5h, PT90M", "7d, P7D"})
    void readsADuration(String text, Duration expected) {
        assertThat(Quantities.duration(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"1B, 1", "64kb, 65536", "512MB, 536870912", "512Mi, 536870912", "1.5 GiB, 1610612736", "2g, 2147483648"
    })
    void readsASize(String text, long expected) {
        assertThat(Quantities.bytes(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "30", "-1m", "1,5m", "1m30", "1 month", "999999999999999d", "999999999999999TB"})
    void refusesWhatHasNoOneMeaning(String text) {
        assertThatThrownBy(() -> Quantities.duration(text)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> Quantities.bytes(text)).isInstanceOf(IllegalArgumentException.class);
    }
}
