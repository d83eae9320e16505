package dev.rivumi.examples.recipes;

import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.Runs;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.run.UntrustedText;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

// snippet bot
/** Turns a failed build into a branch with a verified fix. */
final class CiFixBot {
    private final Runs runs;
    private final Path repository;

    CiFixBot(Runs runs, Path repository) {
        this.runs = runs;
        this.repository = repository;
    }

    /** Tries to fix the commit that a build failed on, and returns a line for the build's page. */
    String onFailedBuild(long build, String commit, String failedTest) throws IOException {
        RunRequest request = runs.request("The test " + failedTest + " fails. Find the cause and fix it.")
                .commit(repository, commit)
                .history(20)
                .allow("src/**")
                .check("python3", "-m", "pytest", "-q")
                .mustFailFirst()
                .maxSteps(40)
                .wallTime(Duration.ofMinutes(15))
                .build();
        SubmitOptions once = SubmitOptions.defaults().withIdempotencyKey("build-" + build);
        RunResult result = runs.submit(request, once).await();

        RunReason reason = result.reason().orElseThrow();
        return switch (reason) {
            case VERIFIED -> {
                String branch = "fix/build-" + build;
                result.changes().commitTo(repository, branch, "Fix " + failedTest);
                yield "A fix is on the branch " + branch + ".";
            }
            case NOT_REPRODUCED -> "The tests pass here, so the failure may be flaky.";
            case GAVE_UP -> "The agent gave up: " + UntrustedText.line(result.answer(), 500);
            default -> "No fix (" + reason.id() + "): " + UntrustedText.line(result.message(), 500);
        };
    }
}
// end snippet
