package dev.rivumi.git.diff;

import static dev.rivumi.git.diff.Project.changes;
import static dev.rivumi.git.diff.Project.file;
import static dev.rivumi.git.diff.Project.tree;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.load.RealGit;
import dev.rivumi.run.Changes;
import dev.rivumi.run.RunResult;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class GitPatchTest {
    @TempDir
    Path temp;

    private Project project;

    @BeforeEach
    void name() {
        project = new Project(temp.resolve("project"));
    }

    @Test
    void thePatchIsWhatGitWouldWrite() throws Exception {
        String text = numbers(30);
        project.init()
                .commit(
                        file("a b.txt", text),
                        file("gone", "bye\n"),
                        file("mode", ""),
                        file("old", "moved\n"),
                        file("typed", "t\n"));
        Tree after = tree(
                file("a b.txt", text.replace("\n2\n", "\ntwo\n").replace("29\n", "29")),
                Entry.file("mode", true, Content.EMPTY),
                file("new", "moved\n"),
                Entry.link("typed", "new"),
                file("é", "e\n"));

        String patch = Project.run(project.load(), after).patch();

        assertThat(patch.stripTrailing())
                .isEqualTo(project.apply(patch, "--3way")
                        .git("-c", "core.quotePath=false", "diff", "--cached", "--abbrev=12"));
    }

    @Test
    void aLatin1EditAndANewImageEnterByteForByte() throws Exception {
        String latin1 = "name=caf\351\n" + numbers(20);
        Tree before = tree(file("a.properties", latin1), file("b.properties", latin1));
        Tree after = tree(
                file("a.properties", latin1.replace("caf", "th")),
                file("b.properties", latin1 + "x=1\n"),
                file("logo.png", noise(5000)));

        // Lines that are UTF-8 stay readable, whatever else the file holds.
        assertThat(applied(before, after).patch()).contains("\n+x=1\n", "GIT binary patch\nliteral 5000\n");
    }

    @Test
    void movingDeletingOrTouchingALargeImageIsCheap() throws Exception {
        String image = noise(2 << 20);
        Tree before = tree(
                file("old/a.png", image),
                file("deleted.png", "d" + image),
                file("edited.png", "e" + image),
                file("deleted.txt", numbers(200_000)));
        Tree after = tree(file("new/a.png", image), file("edited.png", "edited" + image + "here too"));

        RunResult result = applied(before, after);

        assertThat(result.patch()).hasSizeLessThan(2000);
        assertThat(result.changedFiles())
                .containsExactly("deleted.png", "deleted.txt", "edited.png", "new/a.png", "old/a.png");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--no-index", "--index", "--3way"})
    void anEditOfACrlfFileAppliesUnderEol(String option) throws Exception {
        project.init().commit(file(".gitattributes", "*.bat text eol=crlf\n"), file("run.bat", "a\r\nb\r\nc\r\n"));

        project.apply(project.runWriting(file("run.bat", "a\r\nB\r\nc\r\n")).patch(), option);

        assertThat(project.read("run.bat")).isEqualTo("a\r\nB\r\nc\r\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--no-index", "--index", "--3way"})
    void aLatin1FileThatWasCommittedWithCrlfKeepsIt(String option) throws Exception {
        project.init().commit(file("a", "caf\351\r\nb\r\nc\r\nd\r\n")).commit(file(".gitattributes", "* text=auto\n"));

        project.apply(project.runWriting(file("a", "th\351\r\nb\r\nc\r\nd\r\n")).patch(), option);

        assertThat(project.read("a")).isEqualTo("th\351\r\nb\r\nc\r\nd\r\n");
    }

    @Test
    void threeWayMergesIntoARepositoryThatHasMovedOn() throws Exception {
        String text = numbers(9).replace("\n", "\r\n");
        project.init().commit(file(".gitattributes", "* eol=crlf\r\n"), file("a", text));
        String patch = project.runWriting(file("a", text.replace("2", "two"))).patch();

        project.commit(file("a", text.replace("4", "four"))).apply(patch, "--3way");

        assertThat(project.read("a")).isEqualTo(text.replace("2", "two").replace("4", "four"));
    }

    @ParameterizedTest
    @ValueSource(strings = {".", "svc/api"})
    void aSubfoldersPatchAppliesThereAndAtTheRoot(String where) throws Exception {
        project.init().commit(file("svc/.gitattributes", "api/a eol=crlf\n"), file("svc/api/a", "1\r\n"));
        RunResult result = project.at("svc/api").runWriting(file("a", "2\r\n"));

        project.at(where).apply(result.patch(), "--index");

        assertThat(project.read("svc/api/a")).isEqualTo("2\r\n");
        assertThat(result.changedFiles()).containsExactly("a");
    }

    @Test
    void aBinaryEditAppliesInASha256Repository() throws Exception {
        project.init("--object-format=sha256").commit(file("a", "\0old"));

        project.apply(project.runWriting(file("a", "\0new")).patch(), "--index");

        assertThat(project.read("a")).isEqualTo("\0new");
    }

    @Test
    void theCapCountsBytesAndDeletionsGiveWayFirst() throws Exception {
        Tree files = tree(file("a", new String("é\n".repeat(1000).getBytes(UTF_8), ISO_8859_1)));
        int size = Project.run(Project.request().file("x", "").build(), files.plus(tree(file("x", ""))))
                .patch()
                .getBytes(UTF_8)
                .length;

        assertThat(GitPatch.of(Tree.EMPTY, Tree.EMPTY, changes(Tree.EMPTY, files), size))
                .isPresent();
        assertThat(GitPatch.of(Tree.EMPTY, Tree.EMPTY, changes(Tree.EMPTY, files), size - 1))
                .isEmpty();
        project.write(files)
                .apply(GitPatch.of(files, Tree.EMPTY, changes(files, Tree.EMPTY), 500)
                        .orElseThrow()
                        .text());
        assertThat(project.folder()).isEmptyDirectory();
    }

    @Test
    void inputBuiltToBeSlowFallsBackToOneExactReplacement() throws Exception {
        Random random = new Random(6);
        List<String> lines = new ArrayList<>(numbers(100_000).lines().toList());
        Collections.shuffle(lines, random);
        Tree before = tree(file("shuffled", numbers(100_000)), file("bits", bits(random)));
        Tree after = tree(file("shuffled", String.join("\n", lines)), file("bits", bits(random)));

        assertThat(applied(before, after).patch().lines().filter(line -> line.startsWith("@@")))
                .hasSize(2);
    }

    @Test
    void aLargeRealEditStaysMinimal() throws Exception {
        String text = numbers(60_000);

        RunResult result = applied(tree(file("data", text)), tree(file("data", text.replace("0\n", "0,\n"))));

        assertThat(result.patch().lines().filter(line -> line.matches("\\+[0-9].*")))
                .hasSize(6_000);
    }

    @Test
    void theLargestChangesFitASmallHeapAndNoGitSettingsAreTouched() throws Exception {
        // A reader of either would wait for ever.
        RealGit.run(temp, List.of("sh", "-c", "mkdir -p .config/jgit; mkfifo .gitconfig .config/jgit/config"));

        assertThat(RealGit.java(temp, "256m", GitPatchTest.class).lines())
                .containsExactly("true", "true", "true", "true");
    }

    public static void main(String[] arguments) throws IOException {
        try (Spool spool = new Spool()) {
            Content text = repeated(spool, "€" + "x".repeat(1020) + "\n", 31 << 10);
            Content binary = spool.add(new ByteArrayInputStream(noise(31 << 20).getBytes(ISO_8859_1)));
            Content touched = spool.write(out -> {
                out.write(1);
                try (InputStream in = binary.open()) {
                    in.transferTo(out);
                }
            });
            store(Content.EMPTY, text);
            store(binary, touched);
            store(Content.EMPTY, repeated(spool, "\n".repeat(1 << 10), 31 << 10));
            store(repeated(spool, "x".repeat(1 << 20), 256), Content.EMPTY);
        }
    }

    private static void store(Content from, Content to) throws IOException {
        Tree before = tree(Entry.file("a", false, from));
        Tree after = to.size() == 0 ? Tree.EMPTY : tree(Entry.file("a", false, to));
        GitPatch patch = GitPatch.of(before, Tree.EMPTY, changes(before, after), 32 << 20)
                .orElseThrow();
        Path json = Path.of("result.json");
        int hash = patch.text().hashCode();
        try (OutputStream out = Files.newOutputStream(json)) {
            RunResult.builder("r")
                    .patch(patch.text())
                    .changes(patch.changes())
                    .build()
                    .writeJson(out);
        }
        Changes changes = patch.changes();
        patch = null; // A reader does not hold it too.
        try (InputStream in = Files.newInputStream(json)) {
            RunResult read = RunResult.fromJson(in);
            System.out.println(read.changes().equals(changes) && read.patch().hashCode() == hash);
        }
    }

    private static Content repeated(Spool spool, String text, int times) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        return spool.write(out -> {
            for (int i = 0; i < times; i++) {
                out.write(bytes);
            }
        });
    }

    private RunResult applied(Tree before, Tree after) throws Exception {
        RunResult result = Project.run(project.write(before).load(), after);
        assertThat(project.apply(result.patch()).load().tree().entries()).isEqualTo(after.entries());
        return result;
    }

    private static String numbers(int count) {
        return IntStream.range(0, count).mapToObj(i -> i + "\n").collect(Collectors.joining());
    }

    private static String bits(Random random) {
        return random.ints(200_000, 0, 2).mapToObj(i -> i + "\n").collect(Collectors.joining());
    }

    private static String noise(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return new String(bytes, ISO_8859_1);
    }
}
