package dev.rivumi.git.load;

import static dev.rivumi.git.load.RealGit.git;
import static dev.rivumi.git.load.RealGit.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rivumi.core.internal.RepositoryLoader.Loaded;
import dev.rivumi.git.ignore.IgnoreRules;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import dev.rivumi.request.SourceFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(OS.LINUX)
class GitAwareLoaderTest {
    @TempDir
    Path root;

    @Test
    void keepsBinariesExecutableBitsAndLinksAndSkipsFifos() throws Exception {
        List<SourceFile> files = List.of(
                SourceFile.binary("dir/a.bin", new byte[] {0, -1, '\r'}),
                SourceFile.text("gradlew", "#!/bin/sh\r\n").withExecutable(true));
        write(root, files);
        Files.createSymbolicLink(root.resolve("link"), Path.of("dir"));
        RealGit.run(root, List.of("mkfifo", "fifo", ".gitignore", ".git"));

        assertThat(load(root, RequestPolicy.defaults()))
                .containsExactly(files.get(0), files.get(1), SourceFile.link("link", "dir"));
    }

    @Test
    void linksThatLeadOutAreKeptAndNeverFollowed(@TempDir Path outside) throws Exception {
        Path secret = Files.writeString(outside.resolve("secret"), "s");
        Files.createSymbolicLink(root.resolve("file"), secret);
        Files.createSymbolicLink(root.resolve("folder"), outside);

        assertThat(load(root, RequestPolicy.defaults()))
                .containsExactly(
                        SourceFile.link("file", secret.toString()), SourceFile.link("folder", outside.toString()));
        assertThatThrownBy(() -> load(
                        root, RequestPolicy.narrow().toBuilder().textOnly(false).build()))
                .hasMessageContainingAll("invalid_source_path", "'file'", ".gitignore");
    }

    @ParameterizedTest
    @CsvSource({"/*", "src/", "*.c"})
    void warnsWhenIgnoreRulesLeaveOutEveryFile(String rule, @TempDir Path home) throws Exception {
        Loads loads = Loads.withHome(home);
        assertThat(loads.folder(root).warnings()).isEmpty();
        write(root, "src/main.c", "");
        write(root, ".gitignore", rule);

        assertThat(loads.folder(root).warnings()).singleElement().asString().contains("every file", "git add --force");

        write(root, ".gitignore", "*.o");
        write(root, "src/main.o", "");
        assertThat(loads.folder(root).warnings()).isEmpty();
        assertThat(loads.folder(root, "src").warnings()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"--assume-unchanged", "--skip-worktree"})
    void editsThatGitIsToldToPassOverStayOut(String mark, @TempDir Path home) throws Exception {
        write(root, ".gitattributes", "*.bat text eol=crlf");
        write(root, "app/settings", "password=");
        write(root, "app/same.bat", "a\r\n");
        git(root, "init");
        git(root, "add", "--all");
        git(root, "update-index", mark, "app/settings", "app/same.bat");
        write(root, "app/settings", "password=mine");

        Loaded loaded = Loads.withHome(home).folder(root.resolve("app"));

        assertThat(loaded.files().entries())
                .extracting(file -> new String(file.content().toBytes(), StandardCharsets.UTF_8))
                .containsExactly("a\r\n", "password=");
        assertThat(loaded.warnings()).singleElement().asString().contains("left out: 'settings'.");
    }

    @Test
    void theCallerCanLeaveOutWhatGitTracks() throws Exception {
        write(root, "src/a", "");
        write(root, "assets/film", "x".repeat(64_001));
        Files.createSymbolicLink(root.resolve("src/escape"), Path.of("../../elsewhere"));
        git(root, "init");
        git(root, "add", "--all");
        write(root, ".gitignore", "assets/\nescape");
        RunRequest.Builder request =
                RequestValidator.of(RequestPolicy.narrow()).request("x").directory(root);

        assertThatThrownBy(request::build).hasMessageContainingAll("'assets/film'", "ignore(...)");
        assertThat(request.ignore("/assets/", "escape").build().files())
                .extracting(SourceFile::path)
                .containsExactly(".gitignore", "src/a");
    }

    @Test
    void ignoreFilesAsEditorsSaveThemAreHonoured() throws Exception {
        Files.write(root.resolve(".gitignore"), "\uFEFFa\r\nb  \r\n".getBytes(UTF_8));
        write(root, "sub/c", "");
        Files.write(root.resolve("sub/.gitignore"), "\uFEFFc\r\n!a\r".getBytes(UTF_8));
        for (String path : List.of("a", "b", "c", "sub/a", "sub/b")) {
            write(root, path, "");
        }

        assertThat(paths(root)).containsExactly(".gitignore", "c", "sub/.gitignore", "sub/a");
    }

    @Test
    void randomIgnoreFilesKeepWhatGitKeeps() throws Exception {
        List<String> names = List.of("a", "b", "ab", "a.o", "é", "a b", "#a", "!a", "[a]", "a ", "1", "-", "]");
        List<String> pieces = List.of(
                "a",
                "a",
                "b",
                "ab",
                "*",
                "*",
                "*",
                "?",
                "??",
                "/",
                "/",
                "/",
                "/**/",
                "/**",
                ".o",
                "é",
                " ",
                "\\ ",
                "\\#",
                "\\!",
                "\\[",
                "\\",
                "#",
                "[a-b]",
                "[!a]",
                "[^b]",
                "[]]",
                "[b-a]",
                "[a-]",
                "[[:digit:]]",
                "[[:no:]]",
                "[[:a]",
                "[",
                "]",
                "[\\]-a]",
                "[a/]");
        Random random = new Random(5);
        List<String> all = new ArrayList<>();
        for (int project = 0; project < 300; project++) {
            List<String> folders = new ArrayList<>(List.of("p" + project + "/"));
            for (int i = 0; i < 4; i++) {
                folders.add(pick(random, folders) + pick(random, names) + "/");
            }
            for (int i = 0; i < 14; i++) {
                String path = pick(random, folders) + pick(random, names);
                if (!folders.contains(path + "/")) {
                    write(root, path, "");
                    all.add(path);
                }
            }
            for (String folder : folders.subList(0, 2)) {
                StringBuilder rules = new StringBuilder();
                for (int i = random.nextInt(7); i > 0; i--) {
                    String rule = random.ints(1 + random.nextInt(3), 0, pieces.size())
                            .mapToObj(pieces::get)
                            .collect(Collectors.joining());
                    // Git's own versions disagree about two stars that directly follow other characters.
                    rules.append(pick(random, List.of("", "", "", "!", "**/")))
                            .append(rule.replaceAll("([^/*])\\*\\*+", "$1*"))
                            .append('\n');
                }
                write(root, folder + ".gitignore", rules.toString());
            }
        }
        git(root, "init", "-q");
        List<String> expected = gitKeeps(root);

        assertThat(paths(root)).containsExactlyElementsOf(expected);
        all.removeAll(expected);
        assertThat(all).as("ignored").hasSizeGreaterThan(300);
    }

    @ParameterizedTest
    @CsvSource({"2, sha1", "3, sha1", "4, sha1", "2, sha256"})
    void trackedFilesAreKeptThoughARuleMatchesThem(String indexVersion, String hash) throws Exception {
        git(root, "init", "-q", "--object-format=" + hash);
        write(root, ".gitignore", "*.jar\nbuild/\n");
        write(root, ".git/info/exclude", "notes\n");
        String longName = "d".repeat(200) + "/é.jar";
        for (String path : List.of("wrapper.jar", "out.jar", "build/keep", "build/out", "notes", "z.jar", longName)) {
            write(root, path, "");
        }
        git(root, "add", "-f", "wrapper.jar", "build/keep", "z.jar", "d".repeat(200));
        git(root, "update-index", indexVersion.equals("2") ? "--no-skip-worktree" : "--skip-worktree", "build/keep");
        git(root, "update-index", "--index-version", indexVersion);

        assertThat(paths(root))
                .containsExactly(".gitignore", "build/keep", longName, "wrapper.jar", "z.jar")
                .isEqualTo(gitKeeps(root));
    }

    @Test
    void aCorruptIndexIsRefusedRatherThanLosingTrackedFiles() throws Exception {
        git(root, "init", "-q");
        write(root, ".gitignore", ".gitignore");
        write(root, ".git/index", "DIRC\0\0\0\2\0\0\0\1");

        assertThatThrownBy(() -> paths(root)).hasMessageContainingAll("index", "corrupt");
    }

    @Test
    void aLinkedWorkTreeAndItsSubmoduleEachFollowTheirOwnRules() throws Exception {
        Path library = Files.createDirectory(root.resolve("library"));
        write(library, "forced.log", "");
        write(library, ".gitignore", "*.log\n");
        git(library, "init", "-q");
        git(library, "add", "-f", ".");
        git(library, "commit", "-qm", "m");
        Path main = Files.createDirectory(root.resolve("main"));
        write(main, ".gitignore", "*.tmp\n");
        write(main, "forced.tmp", "");
        git(main, "init", "-q");
        write(main, ".git/info/exclude", "private\n");
        git(main, "add", "-f", ".");
        git(main, "commit", "-qm", "m");
        git(main, "worktree", "add", "-q", "../tree");
        Path tree = root.resolve("tree");
        git(tree, "-c", "protocol.file.allow=always", "submodule", "-q", "add", library.toString(), "lib");
        for (String path : List.of("private", "a.tmp", "lib/a.tmp", "lib/a.log")) {
            write(tree, path, "");
        }

        assertThat(paths(tree))
                .containsExactly(
                        ".gitignore", ".gitmodules", "forced.tmp", "lib/.gitignore", "lib/a.tmp", "lib/forced.log");
    }

    @Test
    void aFolderInsideARepositoryGetsTheRulesAboveItUnlessItIsItselfIgnored() throws Exception {
        git(root, "init", "-q");
        write(root, ".gitignore", ".env\n/scratch\n");
        write(root, "apps/.gitignore", "/web/dist\n");
        for (String path : List.of("apps/web/.env", "apps/web/dist/x", "apps/web/app.js", "scratch/demo/a")) {
            write(root, path, "");
        }

        assertThat(paths(root.resolve("apps/web"))).containsExactly("app.js");
        assertThat(paths(root.resolve("scratch/demo"))).containsExactly("a");
    }

    @Test
    void aStrangersRepositoryAboveTheFolderIsRefused() throws Exception {
        assumeTrue(Files.getOwner(root).getName().equals("root"), "Only root can give a folder away.");
        git(root, "init", "-q");
        write(root, "project/.gitignore", ".env\n");
        write(root, "project/.env", "secret");
        git(root, "add", "-f", ".");
        assertThat(paths(root.resolve("project"))).contains(".env");

        Files.setAttribute(root.resolve(".git"), "unix:uid", 12_345);

        assertThatThrownBy(() -> paths(root.resolve("project")))
                .hasMessageContainingAll("another user", "safe.directory");
    }

    @Test
    void capsAreAppliedBeforeAnythingIsRead() throws Exception {
        try (RandomAccessFile sparse = new RandomAccessFile(root.resolve("huge").toFile(), "rw")) {
            sparse.setLength(1L << 36);
        }
        assertThatThrownBy(() -> paths(root)).hasMessageContainingAll("source_file_too_large at /files/huge");

        write(root, ".gitignore", "huge");
        write(root, "a", "a");
        for (RequestPolicy.Builder policy : List.of(
                RequestPolicy.builder().maxFiles(1), RequestPolicy.builder().maxTotalBytes(4))) {
            assertThatThrownBy(() -> load(root, policy.build()))
                    .hasMessageContainingAll("source_tree_too_large", ".gitignore");
        }
        assertThat(load(
                        root,
                        RequestPolicy.builder().maxFiles(2).maxTotalBytes(5).build()))
                .hasSize(2);
    }

    @Test
    void aRefusalNamesTheLargestFoldersAndTheRemedy() throws Exception {
        for (int i = 0; i < 30; i++) {
            write(root, "web/node_modules/p" + i % 3 + "/f" + i, "");
        }
        write(root, "web/index.js", "");
        write(root, "data/set", "x".repeat(1_000));

        assertThatThrownBy(() -> load(root, RequestPolicy.builder().maxFiles(2).build()))
                .hasMessageContainingAll(
                        "32 files", "are 'web/node_modules' (30 files), 'data' (1 files).", "ignore(...)");
        assertThatThrownBy(() ->
                        load(root, RequestPolicy.builder().maxTotalBytes(2).build()))
                .hasMessageContainingAll("'data' (1,000 bytes)", "maxTotalBytes");
    }

    @Test
    void aLargeFileNamesThatDifferByCaseAndManyFilesLoad() throws Exception {
        write(root, "README", "x".repeat(9 << 20));
        write(root, "readme", "");
        for (int i = 2; i < 27_674; i++) {
            Files.createLink(root.resolve("f" + i), root.resolve("readme"));
        }

        assertThat(load(root, RequestPolicy.defaults())).hasSize(27_674);
    }

    @Test
    void aMissingFolderAndANameThatIsNotUtf8AreRefused() throws Exception {
        RealGit.run(root, List.of("sh", "-c", "touch \"$(printf 'caf\\351')\""));

        assertThatThrownBy(() -> paths(root)).hasMessageContainingAll("caf", "not UTF-8");
        assertThatThrownBy(() -> paths(root.resolve("missing")))
                .isInstanceOf(RequestRefusedException.class)
                .hasMessageContaining("is not a folder");
    }

    @Test
    void namesInAnyScriptLoadUnderTheCLocale() throws Exception {
        String name = "$(printf '\\346\\227\\245')";
        RealGit.run(
                root, List.of("sh", "-c", "mkdir " + name + "; touch " + name + "/+%41; ln -s " + name + "/../x l"));

        assertThat(RealGit.java(root, "64m", GitAwareLoaderTest.class)).isEqualTo("[l -> 日/../x, 日/+%41 (0 bytes)]");
    }

    public static void main(String[] arguments) throws IOException {
        System.out.write(load(Path.of("."), RequestPolicy.defaults()).toString().getBytes(UTF_8));
        System.out.flush();
    }

    @Test
    void rulesBuiltToBeSlowFinishAndRulesWithoutEndAreRefused() {
        IgnoreRules slow =
                IgnoreRules.none().with("", ("*a".repeat(100) + "b*\n" + "**/a/".repeat(40) + "b").getBytes(UTF_8));

        assertThat(slow.ignores("a/".repeat(90) + "a".repeat(255), false)).isFalse();
        assertThatThrownBy(() -> slow.with("", "a\n".repeat(200_000).getBytes(UTF_8)))
                .isInstanceOf(IgnoreRules.TooComplexException.class);
    }

    private static List<String> gitKeeps(Path folder) throws Exception {
        return List.of(git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
                        .split("\0"))
                .stream()
                .sorted()
                .toList();
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> paths(Path folder) {
        return load(folder, RequestPolicy.defaults()).stream()
                .map(SourceFile::path)
                .toList();
    }

    private static List<SourceFile> load(Path folder, RequestPolicy policy) {
        return RequestValidator.of(policy)
                .request("x")
                .directory(folder)
                .build()
                .files();
    }
}
