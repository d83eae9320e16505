package dev.rivumi.git.commit;

import static dev.rivumi.git.diff.Project.file;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.git.diff.Project;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.ChangeConflictException;
import dev.rivumi.run.Changes;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class ApplyInRepositoryTest {
    @TempDir
    Path temp;

    @ParameterizedTest
    @ValueSource(strings = {"--sparse-index", "--no-sparse-index"})
    void aNewFileThatGitTracksOutsideTheConeIsAConflict(String index) throws Exception {
        Project project = new Project(temp)
                .init()
                .commit(file("in/a", ""), file("out/a", ""), file("out/b", ""), file("out/c/d", ""));
        project.git("sparse-checkout", "set", "--cone", index, "in");
        Changes clashing = project.runWriting(
                        file("in/b", ""),
                        file("out/a", "new"),
                        file("out/b/x", ""),
                        file("out/c", ""),
                        file("out/new", ""))
                .changes();

        assertThatThrownBy(() -> clashing.applyTo(temp))
                .isInstanceOfSatisfying(
                        ChangeConflictException.class,
                        e -> assertThat(e.paths()).containsExactly("out/a", "out/b/x", "out/c"))
                .hasMessageContaining("sparse checkout");
        assertThat(temp.resolve("out")).doesNotExist();
        assertThatThrownBy(() -> clashing.commitTo(temp, "fix", "Fix")).hasMessageContaining("'out/a'");

        Changes fitting = project.runWriting(file("in/b", "new")).changes();
        assertThat(fitting.commitTo(temp, "fix", "Fix").warnings()).isEmpty();
        fitting.applyTo(temp);
        assertThat(project.read("in/b")).isEqualTo("new");
    }

    @Test
    void whatAKilledUpdateLeftIsNeitherAddedNorLoaded() throws Exception {
        Project project = new Project(temp).init().commit(file("a", ""));
        RunRequest clean = project.load();

        project.write(file(".rivumi-apply/.git/journal", "{}"), file(".rivumi-apply/.git/0.old", "old"));

        assertThat(project.git("status", "--porcelain", "-uall")).isEmpty();
        assertThat(project.load().tree()).isEqualTo(clean.tree());
    }
}
