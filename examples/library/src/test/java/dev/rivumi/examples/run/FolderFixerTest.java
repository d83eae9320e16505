package dev.rivumi.examples.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.request.RunRequest;
import dev.rivumi.request.SourceFile;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.testkit.FakeRuns;
import dev.rivumi.testkit.RivumiExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(RivumiExtension.class)
class FolderFixerTest {
    @Test
    void appliesOnlyACompletedRunAndOnlyOnce(FakeRuns runs, @TempDir Path project) throws IOException {
        Path file =
                Files.writeString(Files.createDirectory(project.resolve("src")).resolve("total.py"), "floor\n");
        Files.writeString(Files.createDirectory(project.resolve("recordings")).resolve("day.log"), "large");
        String patch = "--- a/src/total.py\n+++ b/src/total.py\n@@ -1 +1 @@\n-floor\n+round\n";
        RunResult verified = FakeRuns.result(RunReason.VERIFIED).patch(patch).build();
        runs.enqueue(FakeRuns.result(RunReason.CHECKS_FAILED).patch(patch).build(), verified, verified);

        RunRequest request = FolderFixer.request(runs, project);

        assertThat(request.files()).extracting(SourceFile::path).containsExactly("src/total.py");
        assertThat(FolderFixer.runAndApply(runs, request, project)).startsWith("Not applied");
        assertThat(FolderFixer.runAndApply(runs, request, project)).isEqualTo("Applied to [src/total.py]");
        assertThat(FolderFixer.runAndApply(runs, request, project)).startsWith("Edited since the run began");
        assertThat(file).hasContent("round");
    }
}
