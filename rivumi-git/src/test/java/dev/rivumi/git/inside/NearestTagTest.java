package dev.rivumi.git.inside;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.core.tree.Tree;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a sandbox gets of a repository by default. */
class NearestTagTest {
    @TempDir
    Path temp;

    private Project project;

    @BeforeEach
    void init() throws Exception {
        project = new Project(temp);
    }

    @Test
    void thereIsOneCommitAndTheNearestTagAndNothingElseOfTheCallers() throws Exception {
        project.commit("a", "1\n");
        project.git("tag", "-am", "private notes", "v1");
        project.commit("a", "2\n");
        project.git("tag", "v2");
        project.commit("a", "3\n");
        project.git("remote", "add", "origin", "https://user:secret@example.com/p.git");
        project.write(".git/hooks/pre-commit", "exit 1\n");
        project.write("a", "stashed\n");
        project.git("stash");

        Workspace inside = project.inside(project.folder(0, null));

        assertThat(inside.git("log", "--all", "--format=%D")).isEqualTo("HEAD -> main, tag: v2");
        assertThat(inside.git("describe")).isEqualTo("v2");
        assertThat(inside.git("cat-file", "--batch-all-objects", "--batch-check")
                        .lines())
                .hasSize(4);
        assertThat(inside.git("remote")).isEmpty();
        assertThat(inside.root().resolve(".git/hooks")).doesNotExist();
    }

    @Test
    void aCommitGetsNoLaterTagAndRecordsItsId() throws Exception {
        project.commit("a", "1\n");
        project.git("tag", "v1");
        project.commit("a", "2\n");
        project.commit("a", "3\n");
        project.git("tag", "v3");

        assertThat(project.inside(project.at("HEAD~1", 0, null)).git("tag")).isEqualTo("v1");
        Tree repository = Project.load(project.at("HEAD~1", 0, null)).repository();
        assertThat(repository.find("commit").orElseThrow().content().toBytes())
                .asString()
                .isEqualTo(project.git("rev-parse", "HEAD~1"));
        assertThat(Project.load(project.folder(0, null)).repository().find("commit"))
                .isEmpty();
    }

    @Test
    void theTagFollowsTheRepositoryAsGitRanksThem() throws Exception {
        project.commit("a", "1\n");
        assertThat(project.inside(project.folder(0, null)).git("tag")).isEmpty();
        for (String[] tag :
                new String[][] {{"tag", "m"}, {"tag", "a"}, {"tag", "-amx", "x"}, {"tag", "-amx", "rel/y"}}) {
            project.git(tag);
            assertThat(project.inside(project.folder(0, null)).git("tag")).isEqualTo(project.git("describe", "--tags"));
            project.git("pack-refs", "--all");
        }
    }

    @Test
    void aBrokenTagIsSkipped() throws Exception {
        project.commit("a", "1\n");
        project.git("tag", "v1");
        Files.writeString(project.root().resolve(".git/refs/tags/broken"), "1".repeat(40) + "\n");

        assertThat(project.inside(project.folder(0, null)).git("tag")).isEqualTo("v1");
    }

    @Test
    void aRepositoryWithoutCommitsOrWithSha256GetsOneCommit() throws Exception {
        Project sha256 = new Project(temp, "--object-format=sha256");
        sha256.commit("a", "1\n");
        project.write("a", "1\n");

        for (Project each : new Project[] {project, sha256}) {
            assertThat(Project.load(each.folder(0, null)).repository().isEmpty())
                    .isFalse();
            assertThat(each.inside(each.folder(0, null)).git("ls-files")).isEqualTo("a");
        }
    }
}
