package dev.rivumi.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.ChildJvm;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class EndlessBodyTest {
    private record Case(String start, String forEver, String code) {}

    private static final List<Case> CASES = List.of(
            new Case("", " ", "request_too_large"),
            new Case("{`instruction`: `", "x", "invalid_instruction"),
            new Case("{`files`: {`a`: `", "€", "source_file_too_large"),
            new Case("{`files`: [{`base64`: `", "A", "source_file_too_large"),
            new Case("{`files`: {`", "x", "invalid_json"),
            new Case("{`other`: `", "x", "request_too_large"),
            new Case("{`files`: ", "[", "invalid_json"),
            new Case("{`limits`: ", "{`a`: ", "invalid_json"),
            new Case("{`limits`: {`maxSteps`: ", "1", "invalid_json"),
            new Case("{", "`other`: 1, ", "unknown_field"),
            new Case("{`files`: {`/`: ``, ", "`a`: `" + "x".repeat(100_000) + "`, ", "request_too_large"),
            new Case("{`checks`: [[", "`" + "x".repeat(1000) + "`, ", "request_too_large"),
            new Case("{`allowedPaths`: [", "`" + "x".repeat(200) + "`, ", "request_too_large"));

    @Test
    void endlessAndDeeplyNestedBodiesAreRefusedInASmallHeap() throws Exception {
        assertThat(ChildJvm.run("48m", EndlessBodyTest.class))
                .isEqualTo(CASES.stream().map(Case::code).toList());
    }

    public static void main(String[] arguments) throws IOException {
        for (Case body : CASES) {
            try {
                RequestValidator.of(RequestPolicy.defaults()).parse(new Endless(body));
            } catch (RequestRefusedException e) {
                System.out.println(e.code());
            }
        }
    }

    private static final class Endless extends InputStream {
        private final byte[] repeated;
        private byte[] current;
        private int position;

        Endless(Case body) {
            current = body.start().replace('`', '"').getBytes(UTF_8);
            repeated = body.forEver()
                    .replace('`', '"')
                    .repeat(8192 / body.forEver().length() + 1)
                    .getBytes(UTF_8);
        }

        @Override
        public int read() {
            throw new UnsupportedOperationException();
        }

        @Override
        public int read(byte[] target, int offset, int length) {
            if (position == current.length) {
                current = repeated;
                position = 0;
            }
            int count = Math.min(length, current.length - position);
            System.arraycopy(current, position, target, offset, count);
            position += count;
            return count;
        }
    }
}
