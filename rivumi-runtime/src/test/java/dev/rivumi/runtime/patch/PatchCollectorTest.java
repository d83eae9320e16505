package dev.rivumi.runtime.patch;

import static dev.rivumi.runtime.patch.Edits.collect;
import static dev.rivumi.runtime.patch.Edits.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RunRequest;
import dev.rivumi.request.SourceFile;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.testkit.sandbox.FakeFiles;
import dev.rivumi.testkit.sandbox.FakeSandbox;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PatchCollectorTest {
    private static final byte[] BINARY = {0, 1, 2};

    private static RunRequest.Builder project() {
        return request(RequestPolicy.builder().maxFileBytes(1000))
                .file("src/app.py", "old\n")
                .file("src/pkg/util.py", "util\n")
                .file("test.py", "test\n")
                .file(SourceFile.binary("src/logo.png", BINARY))
                .file(SourceFile.link("src/link", "app.py"))
                .file(".gitignore", "*.log\nout/\n")
                .file("src/.gitignore", "!keep.log\n")
                .allow("src/**");
    }

    @Test
    void anUntouchedWorkspaceGivesNothing() {
        assertThat(collect(project(), files -> {})).isEqualTo(Patch.EMPTY);
    }

    @Test
    void aReadOnlyRunDiscardsEverything() {
        assertThat(collect(request().file("a", "a"), files -> files.write(SandboxFile.link("a", "/"))))
                .isEqualTo(Patch.EMPTY);
    }

    @Test
    void newFilesAreDroppedByTheRequestsRulesUnlessAllowedByName() {
        Patch patch =
                collect(project().allow("src/out/report.log", "src/node_modules/x/fix.js", "src/named.bin"), files -> {
                    for (String path : List.of(
                            "notes.txt",
                            "docs/new.md",
                            "src/a.log",
                            "src/keep.log",
                            "src/out/a",
                            "src/out/report.log",
                            "src/__pycache__/a.txt",
                            "src/node_modules/x/fix.js",
                            "src/node_modules/x/other.js",
                            "src/.git/config",
                            "src/new.py")) {
                        files.write(path, "text");
                    }
                    files.write("src/.gitignore", "new.py\n!a.log\n");
                    files.write(SandboxFile.of("src/named.bin", BINARY));
                    files.write(SandboxFile.link("src/.venv/python", "/usr/bin/python3"));
                    files.makeFifo("fifo");
                    files.write("bad\033name", "");
                });

        assertThat(patch.violation()).isEmpty();
        assertThat(patch.changedFiles())
                .containsExactly(
                        "src/.gitignore",
                        "src/keep.log",
                        "src/new.py",
                        "src/node_modules/x/fix.js",
                        "src/out/report.log");
        assertThat(patch.droppedFiles())
                .containsExactlyInAnyOrder(
                        "notes.txt",
                        "docs/new.md",
                        "src/a.log",
                        "src/out/a",
                        "src/__pycache__/a.txt",
                        "src/node_modules/x/other.js",
                        "src/.git/config",
                        "src/named.bin",
                        "src/.venv/python",
                        "fifo",
                        "bad\\u001bname");
    }

    @Test
    void aGivenFileIsComparedEvenWhereNewOnesAreIgnored() {
        Patch patch = collect(project().file("src/out/given.log", "a"), files -> files.write("src/out/given.log", "b"));

        assertThat(patch.changedFiles()).containsExactly("src/out/given.log");
    }

    static Stream<Arguments> violations() {
        return Stream.of(
                violation("'test.py' was changed, but is outside", files -> files.write("test.py", "longer\n")),
                violation("'test.py' was changed, but is outside", files -> files.write("test.py", "same\n")),
                violation(
                        "'test.py' was changed",
                        files -> files.write(SandboxFile.of("test.py", "test\n").withMode(0755))),
                violation("'test.py' was deleted", files -> files.delete("test.py")),
                violation("'src/logo.png' was changed, but is not a text", files -> files.write("src/logo.png", "txt")),
                violation("'src/logo.png' was deleted", files -> files.delete("src/logo.png")),
                violation("'src/link' is a link", files -> files.write(SandboxFile.link("src/link", "/etc/hosts"))),
                violation("'src/link' is a link", files -> files.write("src/link", "app.py")),
                violation("'src/link' was deleted", files -> files.delete("src/link")),
                violation("'src/pkg/util.py' is no longer text", files -> files.write("src/pkg/util.py", "\0")),
                violation(
                        "'src/pkg/util.py' was replaced by a new link",
                        files -> files.write(SandboxFile.link("src/pkg/util.py", "x"))),
                violation("'src/new' is a new link", files -> files.write(SandboxFile.link("src/new", "app.py"))),
                violation("'src/pipe' is a FIFO", files -> files.makeFifo("src/pipe")),
                violation("'src/big' is larger than 1,000 bytes", files -> files.write("src/big", "x".repeat(1001))),
                violation("'src/a\\nb' holds a control", files -> files.write("src/a\nb", "")),
                violation("'src/.GIT/config' names git's", files -> files.write("src/.GIT/config", "")),
                violation("nested too deeply", files -> files.write("src/" + "d/".repeat(150) + "f", "")),
                violation("'src/App.py' and 'src/app.py'", files -> files.write("src/App.py", "")),
                violation("'src/PKG/a' and 'src/pkg/util.py'", files -> {
                    files.write("src/PKG/0", "");
                    files.write("src/PKG/a", "");
                }),
                violation("'src/logo.png' was deleted", files -> {
                    files.delete("src/logo.png");
                    files.write("src/logo.png/now-a-folder", "");
                }));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("violations")
    void aViolationNamesItsPathAndKeepsTheAllowedChanges(String message, Consumer<FakeFiles> agent) {
        Patch patch = collect(project(), agent.andThen(files -> files.write("src/app.py", "new\n")));

        assertThat(patch.violation().orElseThrow()).contains(message).hasLineCount(1);
        assertThat(patch.changedFiles()).containsExactly("src/app.py");
        assertThat(patch.text()).contains("+new\n");
    }

    @Test
    void aGivenFolderReplacedByALinkFailsTheRun() {
        Patch patch = collect(request().file("src/a", "a").allow("src/**"), files -> {
            files.delete("src");
            files.write(SandboxFile.link("src", "/etc"));
        });

        assertThat(patch.violation().orElseThrow()).contains("'src' is a new link");
    }

    @Test
    void whatIsOursOrWouldBeDroppedIsNotReadAndHugeFoldersAreListedWhole() {
        RunRequest request = project().file("src/deps/given", "a").build();
        FakeSandbox sandbox = Edits.stage(request);
        IntStream.range(0, 60_000).forEach(i -> sandbox.files().write("src/node_modules/" + i, ""));
        for (String path :
                List.of(".git/HEAD", "src/deps/lib.js", "src/deps/given", "src/a.log", "lib/ours/x", "lib/y")) {
            sandbox.files().write(path, "b");
        }
        List<Object> read = new ArrayList<>();
        Sandbox spy = (Sandbox) Proxy.newProxyInstance(
                Sandbox.class.getClassLoader(), new Class<?>[] {Sandbox.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("read")) {
                        read.addAll((Collection<?>) arguments[0]);
                    }
                    try {
                        return method.invoke(sandbox, arguments);
                    } catch (ReflectiveOperationException e) {
                        throw e.getCause();
                    }
                });

        Patch patch = PatchCollector.collect(request, spy, Set.of(".git", "src/deps", "lib/ours"));

        assertThat(patch.violation()).isEmpty();
        assertThat(patch.changedFiles()).containsExactly("src/deps/given");
        assertThat(patch.droppedFiles()).containsExactly("lib/y", "src/a.log", "src/node_modules/");
        assertThat(read)
                .isSubsetOf(request.files().stream().map(SourceFile::path).toArray());
    }

    @Test
    void theDroppedListIsBounded() {
        Patch patch = collect(
                project(), files -> IntStream.range(0, 5000).forEach(i -> files.write("src/d" + i + "/a.log", "")));

        assertThat(patch.droppedFiles())
                .hasSize(2001)
                .contains("src/d0/a.log", "./")
                .anyMatch(path -> path.matches("src/d\\d+/"));
    }

    @Test
    void entriesChangedBytesAndThePatchAreCapped() {
        RequestPolicy.Builder small =
                RequestPolicy.builder().maxChangedBytes(1000).maxTotalBytes(2000);

        Patch flood =
                collect(project(), files -> IntStream.range(0, 50_001).forEach(i -> files.write("src/z/" + i, "")));
        Patch read = collect(request(small).allow("**"), files -> files.write(SandboxFile.of("a", new byte[2001])));
        Patch kept = collect(request(small).allow("**"), files -> files.write("a", "x".repeat(1001)));
        Patch diff = collect(request(small).allow("**"), files -> files.write("a", "\n".repeat(600)));

        assertThat(flood.violation().orElseThrow()).contains("more than 50,000 new entries");
        assertThat(read.violation().orElseThrow()).contains("'a' takes the new files past 2,000");
        assertThat(kept.violation().orElseThrow()).contains("'a' takes the changed files past 1,000");
        assertThat(diff.violation().orElseThrow()).contains("'a' takes the patch past 1,000");
        assertThat(List.of(flood, read, kept, diff))
                .allMatch(patch -> patch.text().isEmpty() && patch.changes().isEmpty());
    }

    @Test
    void aScreenKeepsAFileOutAndFailsTheRun() {
        RunRequest request = project().build();
        FakeSandbox sandbox = Edits.stage(request);
        sandbox.files().write("src/leak", "token");

        Patch patch =
                PatchCollector.collect(request, sandbox, Set.of(), (path, content) -> Optional.of("holds a secret."));

        assertThat(patch.violation()).contains("'src/leak' holds a secret.");
        assertThat(patch.text()).isEmpty();
    }

    @Test
    void aFailingBackendIsNotTheAgentsFault() {
        RunRequest request = project().build();
        FakeSandbox sandbox = Edits.stage(request);
        sandbox.die();

        assertThatThrownBy(() -> PatchCollector.collect(request, sandbox, Set.of()))
                .isInstanceOf(SandboxException.class);
    }

    private static Arguments violation(String message, Consumer<FakeFiles> agent) {
        return arguments(message, agent);
    }
}
