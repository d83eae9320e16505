package dev.rivumi.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class OutputTest {
    @Test
    void keepsHeadAndTailHoweverTheStreamIsSplit() {
        for (int seed = 0; seed < 3_000; seed++) {
            Random random = new Random(seed);
            int cap = random.nextInt(1 << random.nextInt(9));
            byte[] stream = new byte[random.nextInt(1 << random.nextInt(11))];
            random.nextBytes(stream);
            Output.Collector collector = Output.collector(cap);
            for (int fed = 0; fed < stream.length; ) {
                int length = Math.min(stream.length - fed, random.nextInt(1 << random.nextInt(10)));
                collector.add(stream, fed, length);
                fed += length;

                Output soFar = collector.toOutput();
                assertThat(soFar.bytes()).as("seed %d", seed).isEqualTo(headAndTail(stream, fed, cap));
                assertThat(soFar.totalBytes()).isEqualTo(fed);
                assertThat(soFar.truncated()).isEqualTo(fed > cap);
            }
        }
    }

    @Test
    void countsPastTwoGibibytesInBoundedMemory() {
        Output.Collector collector = Output.collector(7);
        byte[] block = "0123456789abcdef".repeat(1 << 16).getBytes(UTF_8);
        for (int i = 0; i < 5_000; i++) {
            collector.add(block, 0, block.length);
        }
        assertThat(collector.toOutput().text()).isEqualTo("0123\n[... 5242879993 bytes omitted ...]\ndef");
    }

    @Test
    void aHugeCapCostsNothingUntilItIsUsed() {
        Output.Collector collector = Output.collector(Integer.MAX_VALUE);
        collector.add(new byte[] {'a', (byte) 0xff}, 0, 2);
        assertThat(collector.toOutput().text()).isEqualTo("a\uFFFD");
    }

    @Test
    void isImmutableAndNeverPrintsItsContent() {
        Output output = Output.of("private");
        output.bytes()[0] = 'X';
        assertThat(output.text()).isEqualTo("private");
        assertThat(CommandResult.of(0, CommandResult.Ending.EXITED, output, output)
                        .toString())
                .doesNotContain("private");
    }

    @Test
    void refusesANegativeCapAndARangeOutsideTheArray() {
        assertThatIllegalArgumentException().isThrownBy(() -> Output.collector(-1));
        assertThatThrownBy(() -> Output.collector(0).add(new byte[1], 1, 1))
                .isInstanceOf(IndexOutOfBoundsException.class);
    }

    private static byte[] headAndTail(byte[] stream, int length, int cap) {
        byte[] kept = Arrays.copyOf(stream, Math.min(length, cap));
        if (length > cap) {
            System.arraycopy(stream, length - cap / 2, kept, cap - cap / 2, cap / 2);
        }
        return kept;
    }
}
