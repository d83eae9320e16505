package dev.rivumi.git.inside;

import static dev.rivumi.git.inside.Workspace.file;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.core.internal.RepositoryLoader.Loaded;
import dev.rivumi.core.tree.Change;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A request's repository tree may come from any client. */
class RepositoryOriginTest {
    private static final String ID = "a".repeat(40);
    private static Loaded loaded;

    @BeforeAll
    static void load(@TempDir Path temp) throws Exception {
        Project project = new Project(temp);
        project.commit("a", "1\n");
        loaded = Project.load(project.folder(1, "HEAD"));
    }

    static Stream<Entry> malformed() {
        return Stream.of(
                file("format", "2\n"),
                file("tag", "../../hooks/pre-commit\n"),
                file("tag", "v1\n" + ID + " refs/remotes/origin/main\n"),
                file("tag", "x".repeat(9 << 20)),
                Entry.link("tag", "elsewhere"),
                file("history/pack", "not a pack at all"),
                file("history/index", ""),
                file("history/head", "ref: refs/heads/other\n"),
                file("history/seconds", "1 +0000\nparent\n"),
                file("history/seconds", "-1\n"),
                file("history/shallow", (ID + "\n").repeat(OriginFiles.MAX_LINES + 1)),
                file("history/tags", ID + " two words\n"),
                file("history/tags", ID + "\n"),
                file("history/submodules", ID + " .git/hooks\n"),
                file("history/submodules", ID + " ../outside\n"));
    }

    @ParameterizedTest
    @MethodSource
    void malformed(Entry entry) {
        assertThatThrownBy(() -> gitFolderWith(entry))
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll("malformed", "build the request again");
    }

    @Test
    void nothingUnknownIsCopied() throws Exception {
        Tree plain = gitFolderWith();

        assertThat(gitFolderWith(
                        file("config", "[core]\n\tfsmonitor = run\n"),
                        file("hooks/pre-commit", "run"),
                        file(".git/hooks/pre-commit", "run"),
                        file("line-ends/eol", "lf\n\tfsmonitor = run\n"),
                        file("line-ends/info-attributes", "* filter=run\n")))
                .isEqualTo(plain);
    }

    private static Tree gitFolderWith(Entry... entries) throws IOException {
        Tree repository = loaded.repository()
                .with(Stream.of(entries).map(entry -> new Change(null, entry)).toList());
        return new GitFolders().of("owner", loaded.files(), repository, List.of());
    }
}
