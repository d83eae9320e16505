package dev.rivumi.it.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.Model;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.testkit.model.ScriptedModel;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Real git in real sandboxes. The agent is a shell that takes the instruction as its script. */
@EnabledOnOs(OS.LINUX)
class GitInsideTest {
    private static final String SAME = """
            same() { [ "$1" = "$2" ] || { echo "expected '$2', got '$1'" >&2; exit 1; }; }
            """;
    private static final String[] DEFAULT_CHECK = script("""
            same "$(git ls-files | xargs)" "pyproject.toml src/a.py src/new.py"
            same "$(git diff --name-status | xargs)" "M src/a.py A src/new.py"
            same "$(git describe)" v1.2.0
            python3 -m setuptools_scm | grep '^1\\.2\\.1\\.dev0+g'
            """);
    private static final String[] HISTORY_CHECK = script("""
            same "$(git log --format=%s base..HEAD | xargs)" "Uncommitted changes Third Second"
            same "$(git diff --name-only base...HEAD | xargs)" "notes.txt src/a.py"
            same "$(git diff --name-only)" src/a.py
            """);

    private static ScriptedModel model;
    private static Rivumi rivumi;

    @TempDir
    Path project;

    @BeforeAll
    static void start() {
        model = ScriptedModel.start();
        rivumi = Rivumi.builder()
                .backend("local")
                .model(Model.openAi("made-up-key", "m")
                        .withBaseUrl(model.baseUrl().toString()))
                .policy(RequestPolicy.builder()
                        .allowCheck(DEFAULT_CHECK)
                        .allowCheck(HISTORY_CHECK)
                        .build())
                .agent(Agent.command("sh", "-c", "sh -e \"$RIVUMI_TASK_FILE\""))
                .build();
    }

    @AfterAll
    static void stop() {
        rivumi.close();
        model.close();
    }

    @Test
    void gitAndSetuptoolsScmWorkAndNothingInGitsFolderComesBack() throws Exception {
        makeProject();

        RunResult result =
                rivumi.run(request("""
                        same "$(git status --porcelain)" ""
                        same "$(git ls-files | xargs)" "pyproject.toml src/a.py"
                        same "$(git rev-list --all --count) $(git remote)" "1 "
                        same "$(python3 -m setuptools_scm)" 1.2.0
                        echo 4 >> src/a.py; echo new > src/new.py
                        git add --all; git commit -qm Fix; git tag v9
                        """).directory(project).check(DEFAULT_CHECK).build());

        assertThat(result.reason()).as(result::toJson).contains(RunReason.VERIFIED);
        assertThat(result.patch())
                .contains("+++ b/src/a.py", "+++ b/src/new.py")
                .doesNotContain(".git/");
        assertThat(result.warnings()).isEmpty();
    }

    @Test
    void historyAndBaseAreInBothSandboxes() throws Exception {
        makeProject();
        String head = onHost("echo draft > notes.txt; git rev-parse HEAD");

        RunResult result = rivumi.run(request("same \"$(git rev-parse HEAD~1)\" " + head + "\n" + """
                        same "$(git status --porcelain)" ""
                        same "$(git blame --line-porcelain src/a.py | grep ^summary | xargs)" \
                             "summary First summary Second summary Third"
                        same "$(git describe base)" v1.2.0
                        echo 4 >> src/a.py
                        """)
                .directory(project)
                .history(2)
                .base("v1.2.0")
                .check(HISTORY_CHECK)
                .build());

        assertThat(result.reason()).as(result::toJson).contains(RunReason.VERIFIED);
        assertThat(result.patch()).contains("+4").doesNotContain("notes.txt");
    }

    private static RunRequest.Builder request(String script) {
        return rivumi.request(SAME + script).allow("src/**");
    }

    private static String[] script(String text) {
        return new String[] {"sh", "-ec", SAME + text};
    }

    private void makeProject() throws Exception {
        onHost("""
                git init -q; git config user.name t; git config user.email t@example.com
                git remote add origin https://example.com/project.git
                mkdir src; echo '[tool.setuptools_scm]' > pyproject.toml
                echo 1 > src/a.py; git add --all; git commit -qm First; git tag -am Release v1.2.0
                echo 2 >> src/a.py; git commit -qam Second
                echo 3 >> src/a.py; git commit -qam Third
                """);
    }

    private String onHost(String script) throws Exception {
        ProcessBuilder builder = new ProcessBuilder("sh", "-ec", script)
                .directory(project.toFile())
                .redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> !name.equals("PATH"));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output.strip();
    }
}
