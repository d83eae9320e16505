package dev.rivumi.examples.readme;

import dev.rivumi.agent.Agents;
import dev.rivumi.gateway.Model;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.runtime.Rivumi;
import java.io.IOException;
import java.nio.file.Path;

/** Has an agent make a Python project's tests pass, and applies the patch if they do. */
final class FixTests {
    private FixTests() {}

    static void fix(Path repo, String key, String baseUrl) throws IOException {
        // snippet main
        Model model = Model.openAi(key, "model-name").withBaseUrl(baseUrl);
        try (Rivumi rivumi =
                Rivumi.builder().model(model).agent(Agents.bundled()).build()) {
            RunResult result = rivumi.run(rivumi.request("Make the tests pass.")
                    .directory(repo)
                    .allow("src/**")
                    .check("python3", "-m", "pytest", "-q")
                    .build());
            System.out.print(result.patch());
            if (result.status() == RunStatus.COMPLETED) {
                result.changes().applyTo(repo);
            }
        }
        // end snippet
    }
}
