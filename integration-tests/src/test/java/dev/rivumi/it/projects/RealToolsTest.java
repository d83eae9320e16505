package dev.rivumi.it.projects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.Egress;
import dev.rivumi.gateway.Route;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.Setup;
import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each tool reaches routes and allowed hosts by the generated settings alone. */
@Tag("projects")
class RealToolsTest extends ProjectFixture {
    private static final String POM = """
            <project><modelVersion>4.0.0</modelVersion>
            <groupId>com.example</groupId><artifactId>%s</artifactId><version>1</version>%s</project>
            """;
    private static final String PARENT =
            "<parent><groupId>com.example</groupId><artifactId>base</artifactId><version>1</version></parent>";
    private static final String BASE_POM = "com/example/base/1/base-1.pom";

    @Test
    void mavenFetchesFromAnAllowedHostThoughItIgnoresProxyVariables() throws IOException {
        publish(BASE_POM, POM.formatted("base", "<packaging>pom</packaging>"));
        String declared = "<repositories><repository><id>central</id><url>" + repository.publicUrl("")
                + "</url></repository></repositories>";

        inSandbox(Egress.none().withHost(repository.address()), sandbox -> {
            sandbox.write(List.of(SandboxFile.of("pom.xml", POM.formatted("app", PARENT + declared))));
            output(sandbox, "mvn -B validate");
        });

        assertThat(repository.takeRequests()).contains(BASE_POM);
    }

    @Test
    void mavenSearchesEveryRouteInOrder() throws IOException {
        publish("second/" + BASE_POM, POM.formatted("base", "<packaging>pom</packaging>"));
        Egress two = routeTo(Route.maven("first", repository.url("first")))
                .withRoute(repository.authenticated(Route.maven("second", repository.url("second"))));

        inSandbox(two, sandbox -> {
            sandbox.write(List.of(SandboxFile.of("pom.xml", POM.formatted("app", PARENT))));
            output(sandbox, "mvn -B validate");
        });

        assertThat(repository.takeRequests()).containsSubsequence("first/" + BASE_POM, "second/" + BASE_POM);
    }

    @Test
    void gradleUsesRoutesAndAllowedHostsAndItsCacheOutlivesTheSandbox() throws IOException {
        for (String name : List.of("routed", "proxied")) {
            String stem = name + "/com/example/" + name + "/1/" + name + "-1";
            publish(stem + ".pom", POM.formatted(name, ""));
            publish(stem + ".jar", name);
        }
        Path gradle = Path.of(Objects.requireNonNull(System.getenv("GRADLE_HOME"), "Run scripts/test projects."));
        String[] resolve = {"/opt/gradle/bin/gradle", "--no-daemon", "--quiet", "resolve"};
        Environment.Builder environment = Environment.builder()
                .sandbox(SandboxSpec.builder()
                        .mount(Mount.readOnly(gradle, "/opt/gradle"))
                        .variable("JAVA_TOOL_OPTIONS", MavenSample.SHORT_LIVED)
                        .build())
                .egress(routeTo(Route.maven("company", repository.url("routed")))
                        .withHost(repository.address()))
                .setup(Setup.of(resolve).withInputs("*.gradle"));
        List<String> fetched = new CopyOnWriteArrayList<>();
        Agent agent = context -> {
            fetched.addAll(repository.takeRequests());
            return Agent.command(resolve).run(context);
        };

        try (Rivumi rivumi = host(agent, environment).build()) {
            RunResult result = rivumi.run(rivumi.request("Resolve.")
                    .file("settings.gradle", """
                            dependencyResolutionManagement {
                                repositoriesMode = RepositoriesMode.FAIL_ON_PROJECT_REPOS
                                repositories {
                                    maven { url = 'https://repo.example.com/releases' }
                                    maven { url = '%s'; allowInsecureProtocol = true }
                                }
                            }
                            """.formatted(repository.publicUrl("proxied")))
                    .file("build.gradle", """
                            configurations { jars }
                            dependencies { jars 'com.example:routed:1', 'com.example:proxied:1' }
                            tasks.register('resolve') { doLast { println configurations.jars.files*.text } }
                            """)
                    .build());

            assertEnded(result, RunReason.UNCHECKED);
            assertThat(result.answer()).contains("[routed, proxied]");
        }
        assertThat(fetched).filteredOn(path -> path.endsWith(".jar")).hasSize(2);
        assertThat(repository.takeRequests()).isEmpty();
    }

    @Test
    void pipInstallsFromARoute() throws Exception {
        publishWheel("simple", "greeting", 1);

        inSandbox(routeTo(Route.pip("company", repository.url("simple"))), sandbox -> {
            output(sandbox, "python3 -m pip install --target . greeting");
            assertThat(output(sandbox, "python3 -c 'import greeting; print(greeting.TEXT)'"))
                    .isEqualTo("hello from the wheel\n");
        });
    }

    @Test
    void aLaterPipRouteAddsPackagesButNoHigherVersionOfTheFirstsOwn() throws Exception {
        publishWheel("own", "greeting", 1);
        publishWheel("public", "greeting", 99);
        publishWheel("public", "other", 2);
        Egress two = routeTo(Route.pip("own", repository.url("own")))
                .withRoute(repository.authenticated(Route.pip("public", repository.url("public"))));

        inSandbox(
                two,
                sandbox -> assertThat(output(sandbox, "python3 -m pip install --target . greeting other"))
                        .contains("Successfully installed greeting-1 other-2"));
    }

    @Test
    void aLaterMavenRouteAddsNoHigherVersionToARange() throws IOException {
        for (Map.Entry<String, String> version :
                Map.of("first", "1", "second", "9").entrySet()) {
            String folder = version.getKey() + "/com/example/base/";
            publish(
                    folder + "maven-metadata.xml",
                    "<metadata><versioning><versions><version>" + version.getValue()
                            + "</version></versions></versioning></metadata>");
            publish(
                    folder + "%1$s/base-%1$s.pom".formatted(version.getValue()),
                    POM.formatted("base", "<packaging>pom</packaging>").replace(">1<", ">" + version.getValue() + "<"));
        }
        Egress two = routeTo(Route.maven("first", repository.url("first")))
                .withRoute(repository.authenticated(Route.maven("second", repository.url("second"))));

        inSandbox(two, sandbox -> {
            sandbox.write(List.of(SandboxFile.of("pom.xml", POM.formatted("app", PARENT.replace(">1<", ">[1,10)<")))));
            output(sandbox, "mvn -B validate");
        });

        assertThat(repository.takeRequests()).contains("first/" + BASE_POM).noneMatch(path -> path.contains("base-9"));
    }

    /** The wheel lies outside the index, so its link is signed, with a key that ends with the host. */
    @Test
    void pipsCacheStaysUsableAfterTheHostRestarts(@TempDir Path state) throws Exception {
        publishWheel("simple", "greeting", 1);
        String[] install = sh("python3 -m pip install --target /tmp/site greeting");
        Environment.Builder environment = Environment.builder()
                .egress(routeTo(Route.pip("company", repository.url("simple"))))
                .setup(Setup.of(install));
        Rivumi.Builder host = host(Agent.command(install), environment).stateFolder(state);

        for (int start = 0; start < 2; start++) {
            try (Rivumi rivumi = host.build()) {
                assertEnded(rivumi.run(rivumi.request("Install.").file("a", "a").build()), RunReason.UNCHECKED);
            }
        }
    }

    @Test
    void gitClonesByTheRepositorysOwnUrl() throws Exception {
        publish("source/README", "cloned\n");
        onHost("""
                cd source; git init -q; git add .; git -c user.name=Test -c user.email=test@example.com commit -qm Start
                git clone -q --bare . ../team/tool.git; git -C ../team/tool.git update-server-info
                """);

        for (String base : List.of("team", "team/tool.git")) {
            inSandbox(routeTo(Route.git("company", repository.url(base))), sandbox -> {
                output(sandbox, "git clone -q " + repository.url("team/tool.git"));
                assertThat(output(sandbox, "cat tool/README")).isEqualTo("cloned\n");
            });
        }
    }

    @Test
    void gitLeavesAUrlThatOnlyStartsLikeARoutesToTheProxy() {
        Egress routes = routeTo(Route.git("team", "https://git.example.com/team"))
                .withRoute(Route.git("second", "https://git.example.com/team2"))
                .withRoute(Route.git("nested", "https://git.example.com/team/tool"));
        Map<String, String> expected = Map.of(
                "https://git.example.com/team/a.git", "http://127.0.0.2/routes/team/a.git",
                "https://git.example.com/team2", "http://127.0.0.2/routes/second/",
                "https://git.example.com/team/tools.git", "http://127.0.0.2/routes/team/tools.git",
                "https://git.example.com/team-labs/a.git", "https://git.example.com/team-labs/a.git",
                "https://git.example.com/team2x/a.git", "https://git.example.com/team2x/a.git");

        // This only prints the URL that git would use.
        inSandbox(
                routes,
                sandbox -> expected.forEach((url, used) -> assertThat(output(sandbox, "git ls-remote --get-url " + url))
                        .isEqualToIgnoringNewLines(used)));
    }

    @Test
    void curlUsesRoutesAndTheProxyAndIsToldWhatIsDenied() throws IOException {
        publish("data", "served\n");

        inSandbox(routeTo(Route.generic("files", repository.url(""))).withHost(repository.address()), sandbox -> {
            assertThat(output(sandbox, "curl -fsS \"$RIVUMI_ROUTES_URL/files/data\" " + repository.publicUrl("data")))
                    .isEqualTo("served\nserved\n");
            assertThat(output(sandbox, "curl -sS -w '%{http_code}' http://denied.test/"))
                    .contains("denied.test")
                    .endsWith("403");
        });
    }

    private static void inSandbox(Egress egress, Consumer<Sandbox> test) {
        try (Rivumi rivumi = Rivumi.builder()
                        .environment(Environment.builder().egress(egress).build())
                        .build();
                Sandbox sandbox = rivumi.openSandbox()) {
            test.accept(sandbox);
        }
    }
}
