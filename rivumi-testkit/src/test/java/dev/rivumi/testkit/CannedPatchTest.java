package dev.rivumi.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.rivumi.request.RunRequest;
import dev.rivumi.request.SourceFile;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CannedPatchTest {
    /** From {@code git diff --binary}. */
    private static final String BINARY = """
            diff --git a/big.bin b/big.bin
            index 6ddbf2cef503efbbf03156f65db9954efd840b86..94bb9d419d6e67ffe0383429cef350b5abd2f610 100644
            GIT binary patch
            delta 18
            acmcb>e}R9)3ueaulW(zo+kBtpBNG5u^9f7<

            delta 16
            Ycmcb>e}R9)3+Bl;*}iYS&+?H807pCsOaK4?

            diff --git a/link b/link
            deleted file mode 100644
            index 587be6b..0000000
            --- a/link
            +++ /dev/null
            @@ -1 +0,0 @@
            -x
            diff --git a/link b/link
            new file mode 120000
            index 0000000..87e83af
            --- /dev/null
            +++ b/link
            @@ -0,0 +1 @@
            +moved
            \\ No newline at end of file
            diff --git a/latin b/moved
            similarity index 100%
            rename from latin
            rename to moved
            diff --git a/new.bin b/new.bin
            new file mode 100644
            index 0000000000000000000000000000000000000000..bfa7018e30c510999bbe462316bdd3839a58aa56
            GIT binary patch
            literal 5
            McmZQzWcvRP00RpG0RR91

            literal 0
            HcmV?d00001
            """;

    @TempDir
    Path project;

    @Test
    void allThatGitWritesForTextApplies() throws IOException {
        RunResult result =
                run(Map.of("a.txt", "1\n\n2\n3\n-- 4\n5", "gone", "x\n", "old name", "o\r\n", "run", ""), """
                diff --git a/a.txt b/a.txt
                index 1111111..2222222 100644
                --- a/a.txt
                +++ b/a.txt
                @@ -1,3 +1,3 @@
                -1
                +one

                 2
                @@ -5,2 +5 @@ heading
                --- 4
                -5
                \\ No newline at end of file
                +five
                diff --git "a/caf\\303\\251" "b/caf\\303\\251"
                new file mode 100644
                --- /dev/null
                +++ "b/caf\\303\\251"
                @@ -0,0 +1 @@
                +é
                \\ No newline at end of file
                diff --git a/empty b/empty
                new file mode 100644
                diff --git a/gone b/gone
                deleted file mode 100644
                --- a/gone
                +++ /dev/null
                @@ -1 +0,0 @@
                -x
                diff --git a/old name b/new name
                rename from old name
                rename to new name
                --- a/old name\t
                +++ b/new name\t
                @@ -1 +1 @@
                -o\r
                +n\r
                diff --git a/run b/run
                old mode 100644
                new mode 100755
                """);

        result.changes().applyTo(project);

        assertThat(result.changedFiles())
                .containsExactly("a.txt", "café", "empty", "gone", "new name", "old name", "run");
        assertThat(Files.readString(project.resolve("a.txt"))).isEqualTo("one\n\n2\n3\nfive\n");
        assertThat(Files.readString(project.resolve("café"))).isEqualTo("é");
        assertThat(Files.readString(project.resolve("new name"))).isEqualTo("n\r\n");
        assertThat(project.resolve("empty")).isEmptyFile();
        assertThat(project.resolve("gone")).doesNotExist();
        assertThat(project.resolve("old name")).doesNotExist();
        assertThat(project.resolve("run")).isExecutable();
    }

    @Test
    void aPlainDiffAppliesThoughItsLinesHaveMoved() throws IOException {
        run(
                        Map.of("a", "0\n1\n", "b", "2\n"),
                        "--- a/a\n+++ b/a\n@@ -1 +1 @@\n-1\n+x\n--- b\n+++ b\n@@ -1 +1 @@\n-2\n+y\n")
                .changes()
                .applyTo(project);

        assertThat(Files.readString(project.resolve("a")) + Files.readString(project.resolve("b")))
                .isEqualTo("0\nx\ny\n");
    }

    @Test
    void binaryContentAndAChangeOfTypeApplyToTheFilesThatTheyAreFor() throws IOException {
        byte[] big = new byte[2_000];
        for (int i = 0; i < big.length; i++) {
            big[i] = (byte) ((i * i * 7 + i / 3) % 251);
        }
        Files.write(project.resolve("big.bin"), big);
        Files.write(project.resolve("latin"), new byte[] {(byte) 0xe9, '\n'});

        run(Map.of("link", "x\n"), BINARY).changes().applyTo(project);

        big[1_000] = -1;
        assertThat(project.resolve("big.bin")).hasBinaryContent(big);
        assertThat(project.resolve("new.bin")).hasBinaryContent(new byte[] {0, 1, 2, -1, -2});
        assertThat(project.resolve("moved")).hasBinaryContent(new byte[] {(byte) 0xe9, '\n'});
        assertThat(Files.readSymbolicLink(project.resolve("link"))).hasToString("moved");
        String onlyTheDelta = BINARY.substring(0, BINARY.indexOf("diff --git a/link"));
        assertThat(run(Map.of(), onlyTheDelta).changes().isEmpty()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "good",
                "--- a/a\n+++ b/a\n@@ -1 +1 @@\n-other\n+x\n",
                "--- a/a\n+++ b/a\n@@ -1 +1 @@\n-1\n+x\n+y\n",
                "--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n-1\n",
                "--- a/b\n+++ b/b\n@@ -1 +1 @@\n-1\n+x\n",
                "--- /dev/null\n+++ b/../b\n@@ -0,0 +1 @@\n+x\n",
                "diff --git a/a b/b\nrename from a\nrename to \"\n",
                "diff --git a/a b/a\nGIT binary patch\nliteral 0\n"
            })
    void oneThatDoesNotFitIsKeptAsTextAndSaysSo(String patch) throws IOException {
        RunResult result = run(Map.of("a", "1\n"), patch);

        assertThat(result.patch()).isEqualTo(patch);
        assertThatIllegalStateException()
                .isThrownBy(() -> result.changes().applyTo(project))
                .withMessageContaining("fits the request's files");
    }

    private RunResult run(Map<String, String> files, String patch) throws IOException {
        FakeRuns runs = new FakeRuns()
                .enqueue(FakeRuns.result(RunReason.VERIFIED).patch(patch).build());
        for (Map.Entry<String, String> file : files.entrySet()) {
            Files.writeString(project.resolve(file.getKey()), file.getValue());
        }
        RunRequest.Builder request = runs.request("Fix it.").allow("**");
        for (String name : project.toFile().list()) {
            request.file(SourceFile.binary(name, Files.readAllBytes(project.resolve(name))));
        }
        return runs.run(request.build());
    }
}
