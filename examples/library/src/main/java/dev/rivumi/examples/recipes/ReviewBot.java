package dev.rivumi.examples.recipes;

import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.run.Runs;
import dev.rivumi.run.UntrustedText;
import java.nio.file.Path;

// snippet bot
/** Writes a review of a pull request. */
final class ReviewBot {
    private static final String TASK = """
            Review the change that `git diff base...HEAD` shows. Read the code around it, and run it if that helps.
            Report only faults that you have confirmed, each with its file, its line and a way to fix it.
            """;

    private final Runs runs;
    private final Path repository;

    ReviewBot(Runs runs, Path repository) {
        this.runs = runs;
        this.repository = repository;
    }

    /** Returns a comment on the commits that {@code head} would add to {@code target}. */
    String review(String head, String target) {
        RunRequest request = runs.request(TASK)
                .commit(repository, head)
                .base(target)
                .maxSteps(20)
                .build();
        RunResult result = runs.run(request);

        if (result.status() != RunStatus.COMPLETED) {
            return "The review did not finish: " + UntrustedText.line(result.message(), 500);
        }
        return UntrustedText.block(result.answer());
    }
}
// end snippet
