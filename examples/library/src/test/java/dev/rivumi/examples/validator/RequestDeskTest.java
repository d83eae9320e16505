package dev.rivumi.examples.validator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.request.SourceFile;
import dev.rivumi.run.Changes;
import dev.rivumi.run.FileChange;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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

    @Test
    void appliesACompletedRunOnce(@TempDir Path project) throws IOException {
        Path file = Files.writeString(project.resolve("calc.py"), "a - b");
        RunResult.Builder result = RunResult.builder("r")
                .changes(Changes.of(List.of(FileChange.modified(
                        SourceFile.text("calc.py", "a - b"), SourceFile.text("calc.py", "a + b")))));
        String failed = result.reason(RunReason.CHECKS_FAILED).build().toJson();
        String verified = result.reason(RunReason.VERIFIED).build().toJson();

        assertThat(desk.apply(failed, project)).startsWith("not applied");
        assertThat(desk.apply(verified, project)).isEqualTo("applied [calc.py]");
        assertThat(desk.apply(verified, project)).isEqualTo("edited since the run began: [calc.py]");
        assertThat(file).hasContent("a + b");
    }
}
