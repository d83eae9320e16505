package dev.rivumi.examples.token;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ModelPassesTest {
    @Test
    void aPassWorksOnlyOnHostsThatShareTheMasterSecret() {
        String pass = host("a").issue("run-1", "small-model");

        assertThat(host("a").admit(pass)).isEqualTo("run-1 may call small-model");
        assertThat(host("b").admit(pass)).isEqualTo("refused: BAD_SIGNATURE");
    }

    private static ModelPasses host(String letter) {
        return new ModelPasses(letter.repeat(32).getBytes(UTF_8));
    }
}
