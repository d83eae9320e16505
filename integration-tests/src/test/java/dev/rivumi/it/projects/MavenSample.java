package dev.rivumi.it.projects;

import dev.rivumi.gateway.Egress;
import dev.rivumi.gateway.Route;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.Runs;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Setup;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.testkit.model.Reply;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/** The two-module project in examples/projects/maven, whose one test fails, and the repository that it needs. */
public final class MavenSample {
    public static final String BROKEN_FILE = "money/src/main/java/com/example/money/Cents.java";

    /** For JVMs that live for seconds, and would spend half of them on compiling. */
    static final String SHORT_LIVED = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    private MavenSample() {}

    /** Serves the folder that {@code fill_maven_repository}, of scripts/lib/maven-sample.sh, has filled. */
    public static PrivateRepository repository() throws IOException {
        return new PrivateRepository(Path.of(
                Objects.requireNonNull(System.getenv("RIVUMI_TEST_MAVEN_REPOSITORY"), "Run scripts/test projects.")));
    }

    public static Environment.Builder environment(PrivateRepository repository) {
        Route route = repository.authenticated(Route.maven("company", repository.url("")));
        return Environment.builder("maven")
                .sandbox(SandboxSpec.builder()
                        .variable("MAVEN_OPTS", SHORT_LIVED)
                        .build())
                .egress(Egress.none().withRoute(route))
                .setup(Setup.maven())
                .allowCheck("mvn", "-B", "test");
    }

    public static RunRequest request(Runs rivumi) throws IOException {
        Path project = Path.of(System.getProperty("rivumi.root"), "examples/projects/maven");
        return rivumi.request("Make the tests pass.")
                .environment("maven")
                .directory(project)
                .allow("**/src/main/**")
                .check("mvn", "-B", "test")
                .build();
    }

    /** Returns what a model says to the bundled agent to fix {@code a - b} in a file, in any number of runs. */
    public static Reply fix(String path) {
        return Reply.byTurn(
                Reply.toolCall("replace_text", Map.of("path", path, "old_text", "a - b", "new_text", "a + b")),
                Reply.text("Fixed."));
    }
}
