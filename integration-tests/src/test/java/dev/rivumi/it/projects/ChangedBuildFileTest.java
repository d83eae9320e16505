package dev.rivumi.it.projects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.agent.Agents;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunReason;
import dev.rivumi.runtime.Rivumi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("projects")
class ChangedBuildFileTest extends ProjectFixture {
    @Test
    void aCommentInThePomRunsSetUpAgainAndFetchesNoFileTwice() throws IOException {
        model.otherwise(MavenSample.fix(MavenSample.BROKEN_FILE));
        try (PrivateRepository maven = MavenSample.repository();
                Rivumi rivumi =
                        host(Agents.bundled(), MavenSample.environment(maven)).build()) {
            RunRequest first = MavenSample.request(rivumi);
            assertEnded(rivumi.run(first), RunReason.VERIFIED);
            assertThat(published(maven.takeRequests())).hasSizeGreaterThan(100);

            RunRequest commented = rivumi.request(first.instruction())
                    .environment("maven")
                    .files(first.files().stream()
                            .filter(file -> !file.path().equals("pom.xml"))
                            .toList())
                    .file("pom.xml", samplePom() + "<!-- A comment. -->\n")
                    .allow("**/src/main/**")
                    .check(first.checks().get(0))
                    .build();
            List<RunEvent> events = new ArrayList<>();

            assertEnded(rivumi.submit(commented).follow(0, events::add), RunReason.VERIFIED);
            assertThat(events)
                    .filteredOn(event -> event.type().equals(RunEvent.SETUP))
                    .extracting(event -> event.attributes().get("state"))
                    .containsExactly("running");
            assertThat(published(maven.takeRequests())).isEmpty();
        }
    }

    private static String samplePom() throws IOException {
        return Files.readString(Path.of(System.getProperty("rivumi.root"), "examples/projects/maven/pom.xml"));
    }

    /** Leaves out the files that the repository lacks, which are asked for again since they may have appeared. */
    private static List<String> published(List<String> paths) {
        Path repository = Path.of(System.getenv("RIVUMI_TEST_MAVEN_REPOSITORY"));
        return paths.stream()
                .filter(path -> Files.exists(repository.resolve(path)))
                .toList();
    }
}
