package dev.rivumi.it.files;

import static dev.rivumi.it.files.RepositoryRuns.COMMIT_ALL;
import static dev.rivumi.it.files.RepositoryRuns.MANY_FILES;
import static dev.rivumi.it.files.RepositoryRuns.assertEnded;
import static dev.rivumi.it.files.RepositoryRuns.shell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.Setup;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** G13, on a project that is copied into its sandboxes and on one that is mounted there. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
class NoChangeLostTest {
    private static final String PROJECT = """
            mkdir -p src/res; printf 'lib/\\ntarget/\\n*.log\\n' >.gitignore; echo '<project/>' >pom.xml
            seq 30 >src/util.py; seq 100 130 >src/res/old.txt
            printf 'name=caf\\351\\nn=1\\n' >src/app.properties
            printf '\\211PNG\\0\\1' >src/a.png; printf '\\211PNG\\0\\2' >src/b.png
            """;

    @AutoClose
    private static final Rivumi RIVUMI = RepositoryRuns.host(
            Environment.builder().setup(Setup.of("mkdir", "-p", "app/gen")).allowCheck("true"));

    private final boolean large;

    @TempDir
    Path project;

    NoChangeLostTest(boolean large) {
        this.large = large;
    }

    @BeforeEach
    void makeProject() throws Exception {
        shell(project, PROJECT + (large ? MANY_FILES : "") + COMMIT_ALL);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mkdir src/lib; mv src/util.py src/lib/                                | src/lib/util.py
            mkdir docs; git mv src/util.py docs/                                  | docs/util.py
            mkdir src/lib; sed s/^7/x/ src/util.py >src/lib/a.py; rm src/util.py  | src/lib/a.py
            """)
    void g13AMoveToAPlaceThatIsDroppedFailsTheRunAndLosesNothing(String script, String destination) throws Exception {
        RunResult result = run(script);
        result.changes().applyTo(project);

        assertEnded(result, RunReason.CHANGE_NOT_ALLOWED);
        assertThat(result.message()).contains("'src/util.py'", "'" + destination + "'");
        assertThat(project.resolve("src/util.py")).exists();
    }

    @Test
    void g13ADeletedResourcesCopyInABuildsOutputIsNoMoveAndMakesNoNoise() {
        RunResult result = run("mkdir -p target/classes src/__pycache__; cp src/res/old.txt target/classes/;"
                + " rm src/res/old.txt; touch src/__pycache__/util.pyc");

        assertEnded(result, RunReason.VERIFIED);
        assertThat(result.changedFiles()).containsExactly("src/res/old.txt");
        assertThat(result.warnings()).isEmpty();
    }

    @Test
    void g13ANewFileInAFolderThatOnlyTheSetUpMadeIsInThePatch() {
        RunResult result = run("test -d app/gen; echo new >app/new.py");

        assertEnded(result, RunReason.VERIFIED);
        assertThat(result.changedFiles()).containsExactly("app/new.py");
        assertThat(result.warnings()).isEmpty();
    }

    @Test
    void g13AnIgnoredFileIsNamedInTheWarningsAndTheMessage() {
        RunResult result = run("echo x >>src/util.py; echo notes >src/run.log");

        assertEnded(result, RunReason.VERIFIED);
        assertThat(result.droppedFiles()).containsExactly("src/run.log");
        assertThat(result.warnings()).singleElement().asString().contains("'src/run.log'");
        assertThat(result.message()).contains("'src/run.log'");
    }

    @Test
    void g13BinariesLegacyTextAndMovedFoldersArriveByteForByte(@TempDir Path elsewhere) throws Exception {
        RunResult result = run("""
                printf '\\211PNG\\0\\3' >src/logo.png; echo '<img src=logo.png>' >src/page.html
                LC_ALL=C sed -i s/n=1/n=2/ src/app.properties
                git mv src/a.png src/moved.png; rm src/b.png; git mv src/res src/resources
                git add --all; git write-tree
                """);
        Path patch = Files.writeString(elsewhere.resolve("patch"), result.patch());

        assertEnded(result, RunReason.VERIFIED);
        assertThat(shell(project, "git apply --index " + patch + "; git write-tree"))
                .isEqualTo(result.answer());
    }

    private RunResult run(String script) {
        return RIVUMI.run(RIVUMI.request(script)
                .directory(project)
                .allow("src/**", "app/**")
                .check("true")
                .build());
    }
}
