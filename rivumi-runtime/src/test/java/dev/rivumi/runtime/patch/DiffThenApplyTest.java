package dev.rivumi.runtime.patch;

import static dev.rivumi.runtime.patch.Edits.request;
import static dev.rivumi.runtime.patch.RealGit.git;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.request.RunRequest;
import dev.rivumi.request.SourceFile;
import dev.rivumi.run.RunResult;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.testkit.sandbox.FakeSandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The originals plus the patch equal the sandbox's bytes, by real git, by applying the values, and by staging. */
@EnabledOnOs(OS.LINUX)
class DiffThenApplyTest {
    private static final List<String> NAMES = List.of(
            "a",
            "b.txt",
            "my file",
            " lead",
            "trail ",
            "q\"uote",
            "q \" x",
            "it's",
            "é",
            "日本 語",
            "😀",
            "-x",
            "a b",
            "dev",
            "null",
            "x 2020-01-01 00:00:00",
            "*",
            "[a]",
            "#");
    private static final List<String> LINES = List.of(
            "a\n",
            "b\n",
            "c\n",
            "\n",
            "a\r\n",
            "\r\n",
            "lone\rcr\n",
            "\r",
            "\uFEFF",
            " \n",
            "tab\t \n",
            "é😀\n",
            "x",
            "--- a/a\n",
            "++ b/a\n",
            "@@ -1 +1 @@\n",
            "\\ No newline at end of file\n",
            "diff --git a/a b/a\n",
            "- \n",
            "\f\u0085\u2028\n",
            "\032\n");

    @TempDir
    Path temp;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void anyEditOfTextFilesApplies(long seed) throws Exception {
        Random random = new Random(seed);
        List<SourceFile> before = new ArrayList<>();
        List<SourceFile> after = new ArrayList<>();
        for (int i = 0; i < 700; i++) {
            String path = i < NAMES.size() ? NAMES.get(i) : i + pick(random, NAMES) + "/" + pick(random, NAMES);
            String below = path + "/" + pick(random, NAMES);
            List<String> lines = new ArrayList<>();
            insert(random, lines, random.nextInt(4) == 0 ? random.nextInt(2) : random.nextInt(40));
            int kind = random.nextInt(10);
            if (kind != 0) {
                before.add(file(random, kind == 2 ? below : path, lines));
            }
            for (int edits = random.nextInt(4); edits > 0; edits--) {
                int from = random.nextInt(lines.size() + 1);
                lines.subList(from, Math.min(lines.size(), from + random.nextInt(4)))
                        .clear();
                insert(random, lines, random.nextInt(3));
            }
            if (kind != 1) {
                after.add(file(random, kind == 3 ? below : path, lines));
            }
        }

        assertApplies(before, after);
    }

    @Test
    void thePatchIsWhatGitWouldWrite() throws Exception {
        String text = IntStream.range(0, 30).mapToObj(i -> i + "\n").collect(Collectors.joining());
        List<SourceFile> before = List.of(
                SourceFile.text("a b.txt", text),
                SourceFile.text("gone", "bye\n"),
                SourceFile.text("gradlew", "1\n").withExecutable(true),
                SourceFile.text("mode", ""));
        List<SourceFile> after = List.of(
                SourceFile.text("a b.txt", text.replace("\n2\n", "\ntwo\n").replace("29\n", "29")),
                SourceFile.text("gradlew", "2\n").withExecutable(true),
                SourceFile.text("mode", "").withExecutable(true),
                SourceFile.text("é", ""));
        Patch patch = assertApplies(before, after);
        Path repository = Files.createDirectory(temp.resolve("repository"));
        RealGit.write(repository, before);
        git(repository, "init", "-q");
        git(repository, "add", ".");
        git(repository, "commit", "-qm", "m");
        git(repository, "apply", "--3way", "../patch");

        assertThat(patch.text())
                .isEqualTo(git(
                        repository, "-c", "core.quotePath=false", "diff", "--cached", "--abbrev=12", "--no-renames"));
    }

    @Test
    void inputBuiltToBeSlowFallsBackToOneExactReplacement() throws Exception {
        Random random = new Random(6);
        List<SourceFile> before = new ArrayList<>();
        List<SourceFile> after = new ArrayList<>();
        List<String> lines = new ArrayList<>(
                IntStream.range(0, 100_000).mapToObj(i -> i + "\n").toList());
        before.add(SourceFile.text("shuffled", String.join("", lines)));
        Collections.shuffle(lines, random);
        after.add(SourceFile.text("shuffled", String.join("", lines)));
        for (List<SourceFile> side : List.of(before, after)) {
            side.add(SourceFile.text(
                    "bits", random.ints(200_000, 0, 2).mapToObj(i -> i + "\n").collect(Collectors.joining())));
        }

        assertThat(assertApplies(before, after).text().lines().filter(line -> line.startsWith("@@")))
                .hasSize(2);
    }

    @Test
    void aLargeRealEditStaysMinimal() throws Exception {
        String before =
                IntStream.range(0, 60_000).mapToObj(i -> "row " + i + "\n").collect(Collectors.joining());

        Patch patch = assertApplies(
                List.of(SourceFile.text("data", before)),
                List.of(SourceFile.text("data", before.replace("0\n", "0,\n"))));

        assertThat(patch.text().lines().filter(line -> line.startsWith("+row"))).hasSize(6_000);
    }

    @Test
    void twentyThousandFilesFitASmallHeapAndNoGitSettingsAreTouched() throws Exception {
        // A reader of either would wait for ever.
        RealGit.run(temp, List.of("sh", "-c", "mkdir -p .config/jgit; mkfifo .gitconfig .config/jgit/config"));

        assertThat(RealGit.java(temp, "96m", DiffThenApplyTest.class).strip()).isEqualTo("201");
    }

    public static void main(String[] arguments) {
        RunRequest.Builder request = request().allow("**").file("blank", "\n".repeat(1 << 20));
        IntStream.range(0, 19_999).forEach(i -> request.file("d" + i % 500 + "/f" + i, ("é " + i + "\n").repeat(100)));
        Patch patch = Edits.collect(request, files -> {
            IntStream.range(0, 200).forEach(i -> files.write("d" + i + "/f" + i, "é\n"));
            files.write("blank", "x" + "\n".repeat(1 << 20) + "x");
        });
        System.out.println(patch.changedFiles().size());
    }

    private Patch assertApplies(List<SourceFile> before, List<SourceFile> after) throws Exception {
        RunRequest request = request().files(before).allow("**").build();
        RunRequest expected = request().files(after).build();
        Patch patch;
        try (FakeSandbox sandbox = Edits.stage(expected)) {
            patch = PatchCollector.collect(request, sandbox, Set.of());
        }
        assertThat(patch.violation()).isEmpty();
        assertThat(patch.droppedFiles()).isEmpty();
        RunResult stored = RunResult.fromJson(RunResult.builder("r")
                .patch(patch.text())
                .changes(patch.changes())
                .build()
                .toJson());

        Path byGit = Files.createDirectory(temp.resolve("git"));
        RealGit.write(byGit, before);
        Files.writeString(temp.resolve("patch"), stored.patch(), UTF_8);
        git(byGit, "apply", "--whitespace=nowarn", "../patch");
        assertThat(request().directory(byGit).build().files()).isEqualTo(expected.files());

        Path byValues = Files.createDirectory(temp.resolve("values"));
        RealGit.write(byValues, before);
        stored.changes().applyTo(byValues);
        assertThat(request().directory(byValues).build().files()).isEqualTo(expected.files());

        assertThat(describe(Staging.files(request, patch.changes()))).isEqualTo(describe(Staging.files(expected)));
        return patch;
    }

    private static Set<List<Object>> describe(List<SandboxFile> files) {
        return files.stream()
                .map(file -> List.<Object>of(file.path(), file.mode(), file.content()))
                .collect(Collectors.toSet());
    }

    private static void insert(Random random, List<String> lines, int count) {
        for (int i = 0; i < count; i++) {
            lines.add(random.nextInt(lines.size() + 1), pick(random, LINES));
        }
    }

    private static SourceFile file(Random random, String path, List<String> lines) {
        return SourceFile.text(path, String.join("", lines)).withExecutable(random.nextInt(4) == 0);
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
