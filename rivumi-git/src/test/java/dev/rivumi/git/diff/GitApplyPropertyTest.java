package dev.rivumi.git.diff;

import static dev.rivumi.git.diff.Project.file;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.load.RealGit;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunResult;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** After random edits, every way to take a run's changes gives the sandbox's tree. Real git is the judge. */
@EnabledOnOs(OS.LINUX)
class GitApplyPropertyTest {
    private static final int FILES = 150;

    @TempDir
    Path temp;

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void outsideARepositoryThePatchGivesTheSandboxsBytes(long seed) throws Exception {
        RandomEdits random = new RandomEdits(seed, false);
        Project project = new Project(temp.resolve("project"))
                .write(random.files(FILES))
                .write(file(".gitattributes", "* text eol=crlf\n"));
        RunRequest request = project.load();
        Tree after = random.edit(request.tree());
        RunResult result = Project.run(request, after);

        assertThat(project.copy("git").apply(result.patch()).load().tree().entries())
                .isEqualTo(after.entries());
        result.changes().applyTo(project.folder());
        assertThat(project.load().tree().entries()).isEqualTo(after.entries());
    }

    @ParameterizedTest
    @CsvSource({
        "1, false, '', false",
        "2, false, '*.bat text eol=crlf;*.txt text', false",
        "3, false, '* text=auto', false",
        "4, true, '*.txt -text', false",
        "5, input, '*.bat text=auto eol=crlf', false",
        "6, false, '* text=auto', true",
        "7, input, '', true"
    })
    void inARepositoryItGivesWhatGitWouldStore(long seed, String autocrlf, String attributes, boolean rulesCameLater)
            throws Exception {
        RandomEdits random = new RandomEdits(seed, rulesCameLater);
        Project project = new Project(temp.resolve("project")).init().write(random.files(FILES));
        if (rulesCameLater) {
            project.commit();
        }
        project.git("config", "core.autocrlf", autocrlf);
        project.commit(file(".gitattributes", attributes.replace(';', '\n')));
        project.git("repack", "-adq"); // One pack is quicker to copy.
        RunRequest request = project.load();
        Tree after = random.edit(request.tree());
        RunResult result = Project.run(request, after);
        Project sandbox = project.copy("sandbox");
        RealGit.run(sandbox.folder(), List.of("sh", "-c", "rm -r -- *"));
        List<String> expected = sandbox.write(after).added();

        assertThat(project.copy("plain").apply(result.patch()).added()).containsExactlyElementsOf(expected);
        for (String option : List.of("--index", "--3way")) {
            Project copy = project.copy("with" + option);
            copy.git("update-index", "--refresh");
            copy.apply(result.patch(), option);
            assertThat(copy.list(copy.git("write-tree"))).as(option).containsExactlyElementsOf(expected);
        }
        result.changes().commitTo(project.folder(), "fix", "Fix");
        assertThat(project.list("fix")).containsExactlyElementsOf(expected);
        project.git("fsck", "--strict");
    }
}
