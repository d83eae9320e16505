package dev.rivumi.git.load;

import static dev.rivumi.git.load.Loads.pathsOf;
import static dev.rivumi.git.load.RealGit.git;
import static dev.rivumi.git.load.RealGit.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rivumi.core.internal.RepositoryLoader.Loaded;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.SourceFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class GitSettingsTest {
    @TempDir
    Path home;

    private Path project;
    private Loads loads;

    @BeforeEach
    void makeProject() throws Exception {
        project = home.resolve("work/project");
        loads = Loads.withHome(home);
        write(project, "app.py", "");
        write(project, ".env", "PORT=80\n");
        write(home, "rules", ".env\n");
        git(project, "init", "-qb", "topic/one");
        assertThat(loads.paths(project)).containsExactly(".env", "app.py");
    }

    @Test
    void theGlobalIgnoreFileAppliesAlsoOutsideARepository() throws Exception {
        write(home, ".config/git/ignore", ".env\n");
        write(home, "plain/.env", "");

        assertThat(loads.paths(project)).containsExactly("app.py");
        assertThat(loads.paths(home.resolve("plain"))).isEmpty();
        assertThat(loads.with("XDG_CONFIG_HOME", home.resolve("other")).paths(project))
                .contains(".env");
    }

    @ParameterizedTest
    @ValueSource(strings = {".gitconfig", ".config/git/config", "work/project/.git/config"})
    void theExcludesFileAppliesFromEachLevel(String settings) throws Exception {
        write(home, settings, "\uFEFF[Core]\r\n\texcludesfile = \"~/rules\" ; note\r\n");

        assertThat(loads.paths(project)).containsExactly("app.py");
    }

    @Test
    void variablesNameSettingsOrHoldThem() throws Exception {
        write(home, "settings", "[core]\nexcludesFile = ../../rules\n");
        Path file = home.resolve("settings");

        assertThat(List.of(
                        loads.with("GIT_CONFIG_GLOBAL", file),
                        loads.with("GIT_CONFIG_SYSTEM", file).with("GIT_CONFIG_NOSYSTEM", "0"),
                        loads.with("GIT_CONFIG_PARAMETERS", "'a.b'='it'\\''s' 'core.excludesFile'='~/rules'"),
                        loads.with("GIT_CONFIG_COUNT", 1)
                                .with("GIT_CONFIG_KEY_0", "include.path")
                                .with("GIT_CONFIG_VALUE_0", file)))
                .allSatisfy(other -> assertThat(other.paths(project)).containsExactly("app.py"));
        assertThat(loads.with("GIT_CONFIG_SYSTEM", file).paths(project)).contains(".env");
    }

    @ParameterizedTest
    @CsvSource({
        "gitdir:~/work/, true",
        "gitdir:~/shortcut/, false",
        "gitdir:./work/, true",
        "gitdir:project/.git, true",
        "gitdir:~/w*/**, true",
        "gitdir:~/work, false",
        "gitdir:~/WORK/, false",
        "gitdir/i:~/WORK/, true",
        "onbranch:topic/, true",
        "onbranch:topic, false",
        "hasconfig:remote.*.url:https://example.com/**, true",
        "hasconfig:remote.*.url:https://example.com/*, false",
        "unknown:x, false"
    })
    void conditionalIncludesHoldAsForGit(String condition, boolean holds) throws Exception {
        git(project, "remote", "add", "origin", "https://example.com/team/project");
        write(home, ".gitconfig", "# C:\\\n[includeIf \"" + condition + "\"]\n\tpath = more/first\n");
        write(home, "more/first", "[include]\n\tpath = missing\n\tpath = second\n");
        write(home, "more/second", "[core]\n\texcludesFile = ~/rules\n");

        assertThat(loads.paths(project).contains(".env")).isEqualTo(!holds);
        assertThat(RealGit.run(project, List.of("env", "HOME=" + home, "git", "status", "--short"))
                        .contains(".env"))
                .isEqualTo(!holds);
    }

    @Test
    void aLaterSettingOverridesAnInclude() throws Exception {
        write(home, "more", "[core]\nexcludesFile = /dev/null\n");
        write(home, ".gitconfig", "[include]\npath = more\n[core]\nexcludesFile = ~/rules\n");

        assertThat(loads.paths(project)).containsExactly("app.py");
    }

    @Test
    void aWorkTreeHasSettingsOfItsOwn() throws Exception {
        git(project, "config", "extensions.worktreeConfig", "true");
        git(project, "config", "--worktree", "core.excludesFile", "~/rules");

        assertThat(loads.paths(project)).containsExactly("app.py");
    }

    @ParameterizedTest
    @CsvSource({
        "'[include]\npath = .gitconfig', include themselves",
        "'[core', .gitconfig",
        "'[core]\nignorecase = maybe', maybe"
    })
    void brokenSettingsAreRefused(String settings, String cause) throws Exception {
        write(home, ".gitconfig", settings);

        assertThatThrownBy(() -> loads.paths(project))
                .isInstanceOf(RequestRefusedException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void anExcludeFileThatIsALinkIsFollowed() throws Exception {
        Path exclude = project.resolve(".git/info/exclude");
        Files.createDirectories(exclude.getParent());
        Files.deleteIfExists(exclude);
        Files.createSymbolicLink(exclude, home.resolve("rules"));

        assertThat(loads.paths(project)).containsExactly("app.py");
    }

    @ParameterizedTest
    @ValueSource(strings = {"work/project/.gitignore", "work/project/.git/info/exclude", ".config/git/ignore"})
    void anIgnoreFileThatGitCannotReadIsRefusedWithTheCause(String path) throws Exception {
        write(home, path, "a\r.env\r");
        assertThatThrownBy(() -> loads.paths(project)).hasMessageContainingAll(path, "CR alone");

        for (String encoding : List.of("UTF-16", "x-UTF-16LE-BOM", "UTF-16LE", "UTF-32")) {
            Files.writeString(home.resolve(path), ".env\r\n", Charset.forName(encoding));
            assertThatThrownBy(() -> loads.paths(project)).hasMessageContainingAll(path, "UTF-16", "Save it as UTF-8");
        }
    }

    @Test
    void aGitignoreThatIsALinkIsRefused() throws Exception {
        Files.createSymbolicLink(project.resolve(".gitignore"), home.resolve("rules"));

        assertThatThrownBy(() -> loads.paths(project)).hasMessageContainingAll(".gitignore", "is a link");
    }

    @Test
    void rulesIgnoreCaseOnlyIfGitDoes() throws Exception {
        write(project, ".git/info/exclude", ".ENV\n");
        assertThat(loads.paths(project)).contains(".env");

        git(project, "config", "core.ignorecase", "true");
        assertThat(loads.paths(project)).containsExactly("app.py");
    }

    @Test
    void theIndexGivesModesWhereTheFileSystemCannot() throws Exception {
        Files.createSymbolicLink(project.resolve("link"), Path.of("app.py"));
        git(project, "add", "app.py", "link");
        git(project, "update-index", "--chmod=+x", "app.py");
        git(project, "config", "core.fileMode", "false");
        git(project, "config", "core.symlinks", "false");
        write(project, "link", "app.py");
        write(project, List.of(SourceFile.text(".env", "").withExecutable(true)));

        assertThat(loads.folder(project).files().entries())
                .containsExactly(
                        Entry.file(".env", false, Content.EMPTY),
                        Entry.file("app.py", true, Content.EMPTY),
                        Entry.link("link", "app.py"));
    }

    @Test
    void theRootsRulesApplyToASubfolderOfAnotherOwner() throws Exception {
        assumeTrue(Files.getOwner(home).getName().equals("root"), "Only root can give a folder away.");
        write(project, ".gitignore", ".env\n");
        write(project, "svc/.env", "");
        write(project, "svc/a", "");
        Files.setAttribute(project.resolve("svc"), "unix:uid", 12_345);
        assertThat(loads.paths(project.resolve("svc"))).containsExactly("a");

        Files.setAttribute(project.resolve(".git"), "unix:uid", 12_346);
        assertThatThrownBy(() -> loads.paths(project.resolve("svc"))).hasMessageContaining("safe.directory");

        write(home, ".gitconfig", "[safe]\ndirectory = " + project + "\n");
        assertThat(loads.paths(project.resolve("svc"))).containsExactly("a");
    }

    @Test
    void aForceAddedFileIsLoadedFromASplitIndex() throws Exception {
        write(project, ".gitignore", "gen/\n");
        for (int i = 0; i < 300; i++) {
            write(project, "gen/test_" + i, "");
        }
        git(project, "config", "splitIndex.maxPercentChange", "100");
        git(project, "add", "-f", ".");
        git(project, "update-index", "--split-index");
        write(project, "gen/test_250", "edited");
        write(project, "gen/added", "");
        git(project, "rm", "-q", "--cached", "gen/test_1*", "gen/test_77");
        git(project, "add", "-f", "gen/test_250", "gen/added");

        assertThat(loads.paths(project))
                .contains("gen/added", "gen/test_250", "gen/test_0")
                .doesNotContain("gen/test_77", "gen/test_150")
                .containsExactlyElementsOf(git(project, "ls-files").lines().toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"--sparse-index", "--no-sparse-index"})
    void aSparseCheckoutGivesWhatIsInItsCone(String index) throws Exception {
        write(project, "in/deep/a", "");
        write(project, "out/b", "");
        git(project, "add", ".");
        git(project, "commit", "-qm", "m");
        git(project, "sparse-checkout", "set", "--cone", index, "in");
        write(project, "in/deep/new", "");
        write(project, "out/stray", "");
        write(project, "new", "");

        Loaded loaded = loads.folder(project);

        assertThat(pathsOf(loaded)).containsExactly(".env", "app.py", "in/deep/a", "in/deep/new", "new");
        assertThat(loaded.warnings()).singleElement().asString().contains("'out/stray'", "sparse");
    }

    @Test
    void aBareRepositoryIsRefusedPointingToCommit() throws Exception {
        git(home, "init", "-q", "--bare", "bare.git");

        for (Path folder : List.of(home.resolve("bare.git"), home.resolve("bare.git/refs"), project.resolve(".git"))) {
            assertThatThrownBy(() -> loads.paths(folder)).hasMessageContainingAll("bare", "commit(");
        }
    }

    @Test
    void onlyFilesFromARepositoryComeWithOne() throws Exception {
        write(home, "plain/a", "");

        assertThat(loads.folder(home.resolve("plain")).repository().isEmpty()).isTrue();
        assertThat(loads.folder(project).repository().isEmpty()).isFalse();
        assertThat(loads.folder(project).repository())
                .isEqualTo(loads.folder(project).repository());
    }
}
