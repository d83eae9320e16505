package dev.rivumi.examples.environment;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConversationsTest {
    @Test
    void theFileIsThereAfterARestart(@TempDir Path state) {
        assertThat(Conversations.overARestart(state)).isEqualTo("41\n");
    }
}
