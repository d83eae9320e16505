package dev.rivumi.examples.run;

import dev.rivumi.request.RunRequest;
import dev.rivumi.run.ChangeConflictException;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.run.Runs;
import dev.rivumi.run.UntrustedText;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** Asks for a fix to the project in a folder, and applies it there. */
final class FolderFixer {
    private FolderFixer() {}

    static RunRequest request(Runs rivumi, Path project) {
        // snippet request
        RunRequest request = rivumi.request("Totals are rounded down. Round them to the nearest cent.")
                .directory(project)
                .ignore("recordings/")
                .allow("src/**")
                .check("python3", "-m", "pytest", "-q")
                .maxSteps(20)
                .wallTime(Duration.ofMinutes(5))
                .label("ticket", "SHOP-42")
                .build();
        // end snippet
        return request;
    }

    static String runAndApply(Runs rivumi, RunRequest request, Path project) throws IOException {
        // snippet result
        RunResult result = rivumi.run(request, event -> System.out.println(UntrustedText.line(event.message())));
        if (result.status() != RunStatus.COMPLETED) {
            return "Not applied: " + UntrustedText.line(result.message());
        }
        try {
            result.changes().applyTo(project);
            return "Applied to " + result.changedFiles();
        } catch (ChangeConflictException conflict) {
            return "Edited since the run began: " + conflict.paths();
        }
        // end snippet
    }
}
