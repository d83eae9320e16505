package dev.rivumi.runtime.patch;

import static dev.rivumi.runtime.patch.Edits.collect;
import static dev.rivumi.runtime.patch.Edits.request;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.RunRequest;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.testkit.sandbox.FakeFiles;
import dev.rivumi.testkit.sandbox.FakeSandbox;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LostMovesTest {
    private static final String UTIL = lines("util", 20);
    private static final String NEIGHBOUR = lines("neighbour", 7);

    private static RunRequest.Builder project() {
        return request()
                .file(".gitignore", "lib/\nbuild/\ntarget/\ndist/\npublic/\n*.bak\n")
                .file("pom.xml", "<project/>")
                .file("web/package.json", "{}")
                .file("src/__init__.py", "")
                .file("src/util.py", UTIL)
                .file("src/neighbour.py", NEIGHBOUR)
                .allow("src/**");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "src/lib/util.py",
                "src/lib/renamed.py",
                "src/build/util.py",
                "build/util.py",
                "target/util.py",
                "docs/util.py",
                "util.py",
                "src/util.py.bak",
                "src/__pycache__/util.py",
                "node_modules/util/index.js"
            })
    void aMoveToADroppedPlaceFailsEvenWithAnEditAndThePatchKeepsTheFile(String destination) {
        for (String content :
                new String[] {UTIL, UTIL.replace("util 2", "edited").indent(4) + lines("more", 10)}) {
            Patch patch = collect(project(), files -> {
                move(files, destination, content);
                files.write("src/lib/__init__.py", "");
            });

            assertThat(patch.violation().orElseThrow()).contains("'src/util.py' was moved to '" + destination + "'");
            assertThat(Edits.paths(patch)).isEmpty();
        }
    }

    @Test
    void aLinkLeftInTheFilesPlaceDoesNotHideTheMove() {
        Patch patch = collect(project(), files -> {
            move(files, "src/lib/util.py", UTIL);
            files.write(SandboxFile.link("src/util.py", "lib/util.py"));
        });

        assertThat(patch.violation().orElseThrow()).contains("'src/util.py' was moved to 'src/lib/util.py'");
        assertThat(Edits.paths(patch)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"__init__.py", "README.md", "other.py"})
    void norDoesOneNeighbourThatWasCopiedAlong(String name) {
        Patch patch = collect(
                project()
                        .file("src/pkg/moved.py", UTIL)
                        .file("src/pkg/stays.py", NEIGHBOUR)
                        .file("src/pkg/" + name, "# Shop\n"),
                files -> {
                    files.delete("src/pkg/moved.py");
                    files.write("src/lib/moved.py", UTIL);
                    files.write("src/lib/" + name, "# Shop\n");
                });

        assertThat(patch.violation().orElseThrow()).contains("'src/pkg/moved.py' was moved to 'src/lib/moved.py'");
    }

    @Test
    void aMoveOverTheSetUpsOutputFails() {
        RunRequest request = project().build();
        Tree tools = Tree.of(List.of(Entry.file("src/generated.py", false, Content.EMPTY)));
        try (FakeSandbox sandbox = Edits.stage(request)) {
            move(sandbox.files(), "src/generated.py", UTIL);

            assertThat(collect(request, tools, sandbox).violation().orElseThrow())
                    .contains("'src/util.py' was moved to 'src/generated.py'", "set-up");
        }
    }

    @Test
    void aShortFileIsKnownByItsNameThoughNoLineIsLeft() {
        Patch patch = collect(project().file("src/limit.py", "LIMIT = 1\n"), files -> {
            files.delete("src/limit.py");
            files.write("src/lib/limit.py", "LIMIT = 2\n");
        });

        assertThat(patch.violation().orElseThrow()).contains("src/limit.py", "src/lib/limit.py");
    }

    @Test
    void aMoveIsFoundInAFolderTooLargeToBeListed() {
        Patch patch = collect(project(), files -> {
            IntStream.range(0, 3_000).forEach(i -> files.write("src/lib/vendor/" + i, "other " + i));
            move(files, "src/lib/deep/helpers.py", UTIL);
        });

        assertThat(patch.violation().orElseThrow()).contains("src/lib/deep/helpers.py");
    }

    @ParameterizedTest
    @CsvSource({
        "target/classes/util.py, target/other",
        "build/resources/main/util.py, build/other",
        "build/lib/src/util.py, build/other",
        "web/dist/util.py, web/dist/other",
        ".venv/lib/python3/site-packages/src/util.py, .venv/other",
        "node_modules/util/util.py, node_modules/util/package.json",
        "public/util.py, public/neighbour.py",
        "public/copy/src/util.py, public/copy/src/neighbour.py"
    })
    void aCopyThatABuildLeftIsNoMove(String copy, String beside) {
        Patch patch = collect(project(), files -> {
            move(files, copy, UTIL);
            files.write(beside, NEIGHBOUR);
        });

        assertThat(patch.violation()).isEmpty();
        assertThat(Edits.paths(patch)).containsExactly("src/util.py");
    }

    @Test
    void norIsAnUnrelatedFileOfTheSameName() {
        assertThat(collect(project(), files -> move(files, "build/util.py", lines("unrelated", 20)))
                        .violation())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "one more line\n"})
    void norIsTheBackupOfAFileThatMovesWithinThePatch(String edit) {
        Patch patch = collect(project(), files -> {
            move(files, "src/core/util.py", UTIL + edit);
            files.write("src/util.py.bak", UTIL);
        });

        assertThat(patch.violation()).isEmpty();
        assertThat(Edits.paths(patch)).containsExactly("src/core/util.py", "src/util.py");
    }

    private static void move(FakeFiles files, String destination, String content) {
        files.delete("src/util.py");
        files.write(destination, content);
    }

    private static String lines(String word, int count) {
        return IntStream.range(0, count).mapToObj(i -> word + " " + i + "\n").collect(Collectors.joining());
    }
}
