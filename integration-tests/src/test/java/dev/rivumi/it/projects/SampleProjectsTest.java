package dev.rivumi.it.projects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.agent.Agents;
import dev.rivumi.gateway.Egress;
import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.Route;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.Setup;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The bundled agent fixes the projects in examples/projects, whose dependencies are behind a password. */
@Tag("projects")
class SampleProjectsTest extends ProjectFixture {
    @Test
    void aMultiModuleMavenProjectIsFixedAndASecondRunFetchesNothing(@TempDir Path state) throws IOException {
        model.otherwise(MavenSample.fix(MavenSample.BROKEN_FILE));
        try (PrivateRepository maven = MavenSample.repository()) {
            assertFixed(fix(maven, state), MavenSample.BROKEN_FILE, "Tests run: 1, Failures: 0");
            assertThat(maven.takeRequests()).anyMatch(path -> path.matches(".*/junit-jupiter-api-.*\\.jar"));

            assertFixed(fix(maven, state), MavenSample.BROKEN_FILE, "Tests run: 1, Failures: 0");
            assertThat(maven.takeRequests()).isEmpty();
        }
    }

    @Test
    void anNpmProjectIsFixedAndASecondRunFetchesNothing() throws Exception {
        publishNpmPackage();
        model.otherwise(MavenSample.fix("src/total.js"));
        Environment.Builder npm = Environment.builder("npm")
                .egress(routeTo(Route.npm("company", repository.url("npm"))))
                .setup(Setup.of("npm", "ci").withInputs("package.json", "package-lock.json"))
                .allowCheck("npm", "test")
                .allowCheck("npm", "ci", "--offline");
        try (Rivumi rivumi = host(Agents.bundled(), npm).build()) {
            RunRequest request = rivumi.request("Make the tests pass.")
                    .environment("npm")
                    .directory(Path.of(System.getProperty("rivumi.root"), "examples/projects/npm"))
                    .allow("**")
                    .check("npm", "test")
                    // It passes only if npm's cache, filled through another port, is still good.
                    .check("npm", "ci", "--offline")
                    .build();

            assertFixed(rivumi.run(request), "src/total.js", "all as expected");
            assertThat(repository.takeRequests()).contains("npm/expect-1.0.0.tgz");

            RunResult second = rivumi.run(request);
            assertFixed(second, "src/total.js", "all as expected");
            assertThat(second.droppedFiles()).isEmpty();
            assertThat(repository.takeRequests()).isEmpty();
        }
    }

    private void publishNpmPackage() throws Exception {
        String manifest = """
                "name": "@example/expect", "version": "1.0.0", "bin": {"expect-all": "cli.js"}""";
        publish("package/package.json", "{" + manifest + "}");
        publish("package/index.js", "exports.equal = require('assert').strictEqual;\n");
        publish("package/cli.js", """
                #!/usr/bin/env node
                require(require('path').resolve(process.argv[2]));
                console.log('all as expected');
                """);
        publish("npm/@example/expect/index.json", """
                {"name": "@example/expect", "dist-tags": {"latest": "1.0.0"},
                 "versions": {"1.0.0": {%s, "dist": {"tarball": "%s"}}}}
                """.formatted(manifest, repository.url("npm/expect-1.0.0.tgz")));
        onHost("tar czf npm/expect-1.0.0.tgz package");
    }

    private RunResult fix(PrivateRepository upstream, Path state) throws IOException {
        Model model = Model.openAi("made-up-key", "m")
                .withBaseUrl(this.model.baseUrl().toString());
        Path project = Path.of(System.getProperty("rivumi.root"), "examples/projects/maven");
        String repositoryUrl = upstream.url("");
        String password = upstream.password();
        // snippet maven
        Route company = Route.maven("company", repositoryUrl).withPassword("build", () -> password);
        Environment maven = Environment.builder("maven")
                .egress(Egress.none().withRoute(company))
                .setup(Setup.maven())
                .allowCheck("mvn", "-B", "test")
                .build();
        try (Rivumi rivumi = Rivumi.builder()
                .model(model)
                .agent(Agents.bundled())
                .environment(maven)
                .stateFolder(state)
                .build()) {
            return rivumi.run(rivumi.request("Make the tests pass.")
                    .environment("maven")
                    .directory(project)
                    .allow("**/src/main/**")
                    .check("mvn", "-B", "test")
                    .build());
        }
        // end snippet
    }

    private static void assertFixed(RunResult result, String file, String testOutput) {
        assertEnded(result, RunReason.VERIFIED);
        assertThat(result.changedFiles()).containsExactly(file);
        assertThat(result.checks().get(0).output()).contains(testOutput);
    }
}
