package dev.rivumi.examples.validator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class RequestDeskTest {
    private final RequestDesk desk = new RequestDesk();

    @Test
    void acceptsItsOwnRequestAndRefusesAnotherCommand() throws IOException {
        ByteArrayOutputStream json = new ByteArrayOutputStream();
        desk.fix("a - b", "test").writeJson(json);
        byte[] tampered = json.toString(UTF_8).replace("pytest", "http.server").getBytes(UTF_8);

        assertThat(desk.screen(new ByteArrayInputStream(json.toByteArray()))).isEqualTo("accepted: 12 steps, 180 s");
        assertThat(desk.screen(new ByteArrayInputStream(tampered))).startsWith("{\"error\":\"check_argv_not_allowed\"");
    }
}
