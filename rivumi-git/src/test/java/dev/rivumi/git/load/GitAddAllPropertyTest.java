package dev.rivumi.git.load;

import static dev.rivumi.git.load.RealGit.git;
import static dev.rivumi.git.load.RealGit.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.core.internal.HostPaths;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.request.SourceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real git is the judge: the paths, modes and blobs that are loaded are those that it puts in its index. */
@EnabledOnOs(OS.LINUX)
class GitAddAllPropertyTest {
    private static final List<String> NAMES =
            List.of("a", "A", "b", "ab", "a.o", "B.O", "é", "e\u0301", "a b", "a-", ".x");
    private static final List<String> RULES = List.of(
            "a", "A", "/a", "b/", "*.o", "*.O", "a*", "**/b", "a/**", "*/b", "/*/a*", "é", "[a-b]", "?", ".*", "a b",
            "*", "*/");

    @TempDir
    Path home;

    private final Random random = new Random();

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16})
    void randomTreesAndRulesLoadAsGitAddsThem(int seed) throws Exception {
        random.setSeed(seed * 7_919L);
        Path project = Files.createDirectory(home.resolve("project"));
        boolean ignoreCase = seed % 4 == 0;
        git(project, "init", "-q");
        git(project, "config", "core.excludesFile", home.resolve("global").toString());
        git(project, "config", "core.ignorecase", Boolean.toString(ignoreCase));
        git(project, "config", "core.fileMode", Boolean.toString(seed % 3 != 0));
        git(project, "config", "core.splitIndex", Boolean.toString(seed % 2 == 0));
        git(project, "config", "index.version", seed % 5 < 2 ? "4" : "2");
        // A file system that is blind to case could not hold both.
        List<String> names =
                NAMES.stream().filter(name -> !ignoreCase || !name.equals("a")).toList();
        List<String> folders = new ArrayList<>(List.of(""));
        for (int i = 0; i < 25; i++) {
            folders.add(pick(folders) + pick(names) + "/");
        }
        addFiles(project, folders, names, 40);
        git(project, "add", "--all");
        addFiles(project, folders, names, 160);
        write(home, "global", rules());
        write(project, ".git/info/exclude", rules());
        for (int i = 0; i < 8; i++) {
            write(project, pick(folders) + ".gitignore", rules());
        }

        List<String> loaded = Loads.withHome(home).folder(project).files().entries().stream()
                .map(GitAddAllPropertyTest::asInIndex)
                .toList();

        git(project, "add", "--all");
        assertThat(loaded)
                .containsExactlyInAnyOrder(git(project, "ls-files", "-sz").split("\0"));
    }

    private void addFiles(Path project, List<String> folders, List<String> names, int count) throws IOException {
        for (int i = 0; i < count; i++) {
            String path = pick(folders) + pick(names);
            if (!folders.contains(path + "/")) {
                byte[] bytes = new byte[random.nextInt(20) == 0 ? 70_000 : random.nextInt(20)];
                random.nextBytes(bytes);
                write(project, List.of(SourceFile.binary(path, bytes).withExecutable(random.nextBoolean())));
                Path file = HostPaths.resolve(project, path);
                int fate = random.nextInt(10);
                if (fate < 2) {
                    Files.delete(file);
                }
                if (fate == 0) {
                    Files.createSymbolicLink(file, Path.of(pick(List.of("/no/such/file", "..", "a/b", "missing"))));
                }
            }
        }
    }

    private String rules() {
        return Stream.generate(() -> pick(List.of("", "", "!")) + pick(RULES) + pick(List.of("\n", "\r\n", " \n")))
                .limit(random.nextInt(4))
                .collect(Collectors.joining("", pick(List.of("", "\uFEFF")), ""));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static String asInIndex(Entry entry) {
        byte[] content = entry.isLink()
                ? entry.linkTarget().getBytes(UTF_8)
                : entry.content().toBytes();
        MessageDigest sha1 = Constants.newMessageDigest();
        sha1.update(("blob " + content.length + "\0").getBytes(UTF_8));
        return Integer.toOctalString(entry.mode()) + " " + HexFormat.of().formatHex(sha1.digest(content)) + " 0\t"
                + entry.path();
    }
}
