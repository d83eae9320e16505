package dev.rivumi.sse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SseEncoderTest {
    @Test
    void writesTheUsualForm() {
        assertThat(SseEncoder.event("a")).asString(UTF_8).isEqualTo("data: a\n\n");
        assertThat(SseEncoder.event("t", "a\nb")).asString(UTF_8).isEqualTo("event: t\ndata: a\ndata: b\n\n");
        assertThat(SseEncoder.event("", "a", "7")).asString(UTF_8).isEqualTo("id: 7\ndata: a\n\n");
        assertThat(SseEncoder.comment("ping")).asString(UTF_8).isEqualTo(": ping\n\n");
        assertThat(SseEncoder.retry(Duration.ofSeconds(2))).asString(UTF_8).isEqualTo("retry: 2000\n\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r", "\r\n"})
    void noTextBreaksOut(String lineEnd) {
        String hostile = "a\nid: 9\nretry: 1\n\nevent: forged\ndata: b\n\n";
        String text = hostile.replace("\n", lineEnd);

        assertThat(decode(SseEncoder.event(text)))
                .isEqualTo(new Outcome(List.of(SseEvent.of("", hostile, "")), "", Optional.empty(), null));
        assertThat(decode(SseEncoder.comment(text))).isEqualTo(new Outcome(List.of(), "", Optional.empty(), null));
        assertThatIllegalArgumentException().isThrownBy(() -> SseEncoder.event(text, "a"));
        assertThatIllegalArgumentException().isThrownBy(() -> SseEncoder.event("t", "a", text));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "  a ", ":", "\uFEFF", "\u2028\u0085", "🌍"})
    void awkwardTextArrivesUnchanged(String text) {
        assertThat(decode(SseEncoder.event(text, text, text)).events()).containsExactly(SseEvent.of(text, text, text));
    }

    @Test
    void halfASurrogatePairIsMarked() {
        assertThat(decode(SseEncoder.event("🌍\uD83C.\uDF0D")).data()).containsExactly("🌍\uFFFD.\uFFFD");
    }

    @Test
    void refusesWhatReceiversWouldIgnore() {
        assertThatIllegalArgumentException().isThrownBy(() -> SseEncoder.event("t", "a", "1\0"));
        assertThatIllegalArgumentException().isThrownBy(() -> SseEncoder.retry(Duration.ofMillis(-1)));
    }

    private static Outcome decode(byte[] stream) {
        return Outcome.read(stream, SseOptions.strict(), Outcome.WHOLE);
    }
}
