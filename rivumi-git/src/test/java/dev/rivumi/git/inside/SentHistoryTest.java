package dev.rivumi.git.inside;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.core.internal.RepositoryLoader.Source;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SentHistoryTest {
    @TempDir
    Path temp;

    private Project project;

    @BeforeEach
    void init() throws Exception {
        project = new Project(temp);
    }

    @Test
    void theLastCommitsKeepTheirIdsAndTagsAndNoneIsLater() throws Exception {
        for (int i = 1; i <= 5; i++) {
            project.commit("a", "line\n".repeat(i));
            project.git("tag", "-am", "Release", "v" + i);
        }
        project.git("gc", "-q");

        Workspace inside = project.inside(project.at("v4", 3, null));

        assertThat(inside.git("rev-list", "--all")).isEqualTo(project.git("rev-list", "-3", "v4"));
        assertThat(inside.git("show-ref", "--tags")).isEqualTo(project.git("show-ref", "v2", "v3", "v4"));
        assertThat(inside.git("blame", "-ls", "-L3,4", "a")).isEqualTo(project.git("blame", "-ls", "-L3,4", "v4", "a"));
    }

    @Test
    void aTagBeforeTheHistoryIsPutOnItsOldestCommit() throws Exception {
        project.commit("a", "0\n");
        project.git("tag", "v1");
        for (int i = 1; i <= 3; i++) {
            project.commit("a", i + "\n");
        }

        assertThat(project.inside(project.folder(2, null)).git("describe")).startsWith("v1-1-g");
    }

    @Test
    void uncommittedEditsAreOneCommitOnTop() throws Exception {
        project.commit("gone", "1\n");
        project.commit("a", "1\n");
        project.write("a", "2\n");
        project.write("new", "3\n");
        Files.delete(project.root().resolve("gone"));

        Workspace inside = project.inside(project.folder(0, "HEAD"));

        assertThat(inside.git("log", "--format=%s")).isEqualTo("Uncommitted changes\nWrite a");
        assertThat(inside.git("rev-parse", "HEAD~1")).isEqualTo(project.git("rev-parse", "HEAD"));
        assertThat(inside.git("diff", "--name-status", "base")).isEqualTo("M\ta\nD\tgone\nA\tnew");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void gitAnswersAsItDoesOutsideInARandomGraph(int seed) throws Exception {
        Random random = new Random(seed);
        List<String> commits = randomGraph(random);
        for (int round = 0; round < 5; round++) {
            String head = commits.get(commits.size() - 1 - random.nextInt(10));
            String base = commits.get(random.nextInt(commits.size()));
            if (project.git("merge-base", head, base).equals(head)) {
                base = commits.get(0);
            }
            int count = random.nextInt(8);

            Workspace inside = project.inside(project.at(head, count, base));

            assertThat(inside.git("rev-parse", "HEAD", "base")).isEqualTo(head + "\n" + base);
            assertThat(inside.git("rev-list", "-" + count, "HEAD"))
                    .isEqualTo(project.git("rev-list", "-" + count, head));
            assertThat(inside.git("rev-list", "base..HEAD")).isEqualTo(project.git("rev-list", base + ".." + head));
            assertThat(inside.git("diff", "base...HEAD")).isEqualTo(project.git("diff", base + "..." + head));
            assertThat(inside.git("diff", "base")).isEqualTo(project.git("diff", base, head));
            assertThat(project.inside(project.at(head, 0, null)).git("tag"))
                    .isEqualTo(project.git("describe", "--tags", "--abbrev=0", head));
        }
    }

    @Test
    void aShallowCloneGivesWhatItHas() throws Exception {
        for (int i = 1; i <= 4; i++) {
            project.commit("a", i + "\n");
        }
        Path clone = temp.resolve("clone");
        project.git("clone", "-q", "--bare", "--depth=2", "file://" + project.root(), clone.toString());

        Workspace inside = project.inside(new Source(clone, "HEAD", List.of(), 10, null));

        assertThat(inside.git("rev-list", "HEAD")).isEqualTo(project.git("rev-list", "-2", "HEAD"));
    }

    @Test
    void aSubmoduleStaysALinkToItsCommit() throws Exception {
        Project library = new Project(temp);
        library.commit("lib.c", "1\n");
        project.git(
                "-c",
                "protocol.file.allow=always",
                "submodule",
                "add",
                library.root().toString(),
                "lib");
        project.commit("a", "1\n");

        Workspace ofFolder = project.inside(project.folder(1, null));
        Workspace ofCommit = project.inside(project.at("HEAD", 1, null));

        assertThat(ofFolder.root().resolve("lib/lib.c")).exists();
        assertThat(ofFolder.git("rev-parse", "HEAD"))
                .isEqualTo(ofCommit.git("rev-parse", "HEAD"))
                .isEqualTo(project.git("rev-parse", "HEAD"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"false", "true", "input"})
    void lineEndsAreNoUncommittedChange(String autocrlf) throws Exception {
        project.write("guessed.txt", "committed before the rules\r\n");
        project.commit("odd \"[1]\".md", "committed before the rules\r\n");
        project.git("config", "core.autocrlf", autocrlf);
        project.write("run.bat", "a\r\nb\r\n");
        project.write("plain", autocrlf.equals("false") ? "a\n" : "a\r\n");
        project.write(".gitattributes", "*.bat text eol=crlf\n*.txt text=auto\n*.md text\n");
        project.git("add", "run.bat", "plain", ".gitattributes");
        project.git("commit", "-qm", "Add rules");

        assertThat(project.inside(project.folder(2, null)).git("rev-parse", "HEAD"))
                .isEqualTo(project.git("rev-parse", "HEAD"));
        assertThat(project.inside(project.folder(0, null)).git("rev-parse", "HEAD^{tree}"))
                .isEqualTo(project.git("rev-parse", "HEAD^{tree}"));
        project.inside(project.at("HEAD", 2, null));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void filesThatGitWouldFilterSurviveACheckout(int history) throws Exception {
        byte[] wide = "a\nb\n".getBytes(UTF_16LE);
        Files.write(project.root().resolve("wide"), wide);
        project.git("config", "filter.secret.clean", "tr a-z A-Z");
        project.write("filtered", "plain\n");
        project.write("stamped", "$Id: 123 $\n");
        project.commit(
                ".gitattributes",
                "wide text eol=crlf working-tree-encoding=UTF-16LE\nfiltered filter=secret\nstamped ident\n");
        Workspace inside = project.inside(project.folder(history, null));

        inside.git("rm", "-q", "wide", "filtered", "stamped");
        inside.git("reset", "--hard");

        assertThat(inside.root().resolve("wide")).hasBinaryContent(wide);
        assertThat(inside.root().resolve("filtered")).hasContent("plain");
        assertThat(inside.root().resolve("stamped")).hasContent("$Id: 123 $");
    }

    private List<String> randomGraph(Random random) throws Exception {
        List<String> commits = new ArrayList<>();
        for (int i = 0; i < 30; i++) {
            project.write("f" + i % 4, i + "\n");
            project.git("add", "--all");
            List<String> command = new ArrayList<>(List.of("commit-tree", "-m", "c" + i, project.git("write-tree")));
            if (i > 0) {
                random.ints(1 + random.nextInt(2), Math.max(0, i - 5), i)
                        .distinct()
                        .forEach(parent -> command.addAll(List.of("-p", commits.get(parent))));
            }
            commits.add(project.git(command.toArray(String[]::new)));
            if (i == 0 || random.nextInt(5) == 0) {
                project.git("tag", "v" + i, commits.get(i));
            }
        }
        return commits;
    }
}
