package dev.rivumi.gateway.secrets;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SubstringMaskTest {
    @Test
    void skippingAheadHidesExactlyWhatAPlainSearchWould() {
        Random random = new Random(1);
        for (int round = 0; round < 5_000; round++) {
            String secret = text(random, 4 + random.nextInt(8));
            String text = text(random, random.nextInt(60));
            int window = 1 + random.nextInt(secret.length());
            char[] expected = text.toCharArray();
            for (int at = 0; at + window <= text.length(); at++) {
                if (secret.contains(text.substring(at, at + window))) {
                    Arrays.fill(expected, at, at + window, '*');
                }
            }
            assertThat(new SubstringMask(secret, window).mask(text)).isEqualTo(new String(expected));
        }
    }

    private static String text(Random random, int length) {
        return new String(random.ints(length, 'a', 'e').toArray(), 0, length);
    }
}
