package dev.rivumi.token;

import static dev.rivumi.token.Tokens.KEY;
import static dev.rivumi.token.Tokens.NOW;
import static dev.rivumi.token.Tokens.VERIFIER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class TokenPropertyTest {
    @Test
    void anyClaimsComeBackUnchangedThroughOneSignerAndVerifierOnManyThreads() throws Exception {
        TokenSigner signer = Tokens.signerAt(NOW, KEY).build();
        List<Callable<Void>> seeds = new ArrayList<>();
        for (int seed = 0; seed < 8; seed++) {
            Random random = new Random(seed);
            seeds.add(() -> {
                for (int i = 0; i < 1000; i++) {
                    RunClaims claims = claims(random);
                    RunToken token = signer.sign(claims, Duration.ofMillis(1 + random.nextInt(1 << 30)));
                    assertThat(VERIFIER.verify(token.reveal()).claims()).isEqualTo(claims);
                }
                return null;
            });
        }
        ExecutorService threads = Executors.newFixedThreadPool(seeds.size());
        try {
            for (Future<Void> result : threads.invokeAll(seeds)) {
                result.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    @Test
    void noChangeOfOneCharacterIsAccepted() {
        String token = Tokens.mint(KEY);
        List<String> accepted = new ArrayList<>();
        for (int at = 0; at < token.length(); at++) {
            String before = token.substring(0, at);
            List<String> edits = new ArrayList<>(List.of(before, before + token.substring(at + 1)));
            for (char c = 0; c < 130; c++) {
                edits.add(before + c + token.substring(at + 1));
                edits.add(before + c + token.substring(at));
            }
            edits.removeIf(edit -> Tokens.refusal(VERIFIER, edit) != null);
            accepted.addAll(edits);
        }
        assertThat(accepted).containsOnly(token);
    }

    @Test
    void theFuzzTargetHoldsOnDamagedJson() {
        Random random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            byte[] input =
                    (Tokens.HEADER + "\n" + Tokens.PAYLOAD).replace('\'', '"').getBytes(UTF_8);
            input[random.nextInt(input.length)] = (byte) random.nextInt();
            assertThatCode(() -> TokenFuzzer.fuzzerTestOneInput(input)).doesNotThrowAnyException();
        }
    }

    private static RunClaims claims(Random random) {
        return RunClaims.builder()
                .audience("gateway")
                .runId(text(random))
                .attempt(random.nextInt(Integer.MAX_VALUE))
                .model(text(random))
                .build();
    }

    private static String text(Random random) {
        StringBuilder text = new StringBuilder();
        for (int left = 1 + random.nextInt(40); left > 0; left--) {
            text.appendCodePoint(random.nextInt(random.nextBoolean() ? 128 : 0x11000));
        }
        return text.toString();
    }
}
