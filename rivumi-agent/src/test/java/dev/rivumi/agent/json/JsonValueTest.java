package dev.rivumi.agent.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class JsonValueTest {
    @Test
    void aTextThatWouldSwellInMemoryIsRefused() throws JsonValue.MalformedException {
        assertThat(JsonValue.parse(zeros(199_998)).items()).hasSize(199_998);
        assertThatThrownBy(() -> JsonValue.parse(zeros(199_999))).hasMessageContaining("more than 200000");
    }

    private static byte[] zeros(int count) {
        return ("[" + "0,".repeat(count - 1) + "0]").getBytes(UTF_8);
    }
}
