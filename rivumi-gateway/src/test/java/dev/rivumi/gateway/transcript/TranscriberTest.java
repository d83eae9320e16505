package dev.rivumi.gateway.transcript;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.RecordedCall;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class TranscriberTest {
    private static final String TOKEN = "head.claims.a-signature-of-some-length";
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final List<RecordedCall> calls = new CopyOnWriteArrayList<>();

    @Test
    void aTokenThatAStreamSpellsOutIsHidden() throws InterruptedException {
        try (Transcriber transcriber = new Transcriber(calls::add, List.of())) {
            call(transcriber, "run", events("It is " + TOKEN + "!"));
            transcriber.await("run", PATIENCE);
        }

        assertThat(calls.get(0).reply()).isEqualTo(events("It is " + "*".repeat(TOKEN.length()) + "!"));
    }

    @Test
    void shortPartsOfTheTokenAndShortKeysAreHiddenButAGuessAtAKeyIsNotAnswered() throws InterruptedException {
        String key = "sk-ant-api03-Zq8xW3vKp0LmN7bT5yHc";
        String guess = key.substring(0, key.length() - 1);
        try (Transcriber transcriber = new Transcriber(calls::add, List.of(() -> key, () -> "sk-123", () -> "none"))) {
            call(transcriber, "run", "signatur sk-123 none " + guess + " " + key);
            transcriber.await("run", PATIENCE);
        }

        assertThat(calls.get(0).reply()).isEqualTo("******** ****** none " + guess + " " + "*".repeat(key.length()));
    }

    @Test
    void aStuckSinkHoldsNoCallUpAndLeavesOneMarkInTheRunThatFloodedIt() throws InterruptedException {
        CompletableFuture<Boolean> unstuck = new CompletableFuture<>();
        try (Transcriber transcriber = new Transcriber(
                call -> {
                    unstuck.join();
                    calls.add(call);
                },
                List.of())) {
            for (int i = 0; i < 1_500; i++) {
                call(transcriber, "flood", "{}");
            }
            call(transcriber, "other", "kept");
            unstuck.complete(true);
            transcriber.await("other", PATIENCE);
        }

        assertThat(calls).hasSize(1_002);
        assertThat(calls.get(1_000)).matches(gap -> gap.cut() && gap.path().isEmpty());
        assertThat(calls.get(1_001).reply()).isEqualTo("kept");
    }

    private static void call(Transcriber transcriber, String runId, String reply) {
        transcriber
                .begin(new CallCopy.Caller(runId, 1, TOKEN), "/v1/messages")
                .ifPresent(copy -> copy.onReply(200, ByteBuffer.wrap(reply.getBytes(UTF_8)), true));
    }

    private static String events(String text) {
        return text.chars()
                .mapToObj(
                        letter -> "data: {\"delta\":{\"type\":\"text_delta\",\"text\":\"" + (char) letter + "\"}}\n\n")
                .collect(Collectors.joining());
    }
}
