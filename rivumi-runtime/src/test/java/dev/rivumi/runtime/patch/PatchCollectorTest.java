package dev.rivumi.runtime.patch;

import static dev.rivumi.runtime.patch.Edits.collect;
import static dev.rivumi.runtime.patch.Edits.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import dev.rivumi.request.SourceFile;
import dev.rivumi.runtime.trees.TreeWriter;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.testkit.sandbox.FakeFiles;
import dev.rivumi.testkit.sandbox.FakeSandbox;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PatchCollectorTest {
    private static final byte[] BINARY = {0, 1, 2};

    private static RunRequest.Builder project() {
        return request(RequestPolicy.builder().maxFileBytes(1000))
                .file("src/app.py", "old\n")
                .file("src/pkg/util.py", "util\n")
                .file("test.py", "test\n")
                .file(SourceFile.binary("src/logo.png", BINARY))
                .file(SourceFile.link("src/link", "app.py"))
                .file(SourceFile.link("outside", "/etc"))
                .file(SourceFile.link("up", "src/link/../.."))
                .file(".gitignore", "*.log\nout/\n")
                .file("src/.gitignore", "!keep.log\n")
                .allow("src/**");
    }

    @Test
    void anUntouchedWorkspaceGivesNothing() {
        assertThat(collect(project(), files -> {})).isEqualTo(Patch.EMPTY);
    }

    @Test
    void aReadOnlyRunDiscardsEverythingAndNamesIt() {
        Patch patch = collect(request().file("a", "a").file("b", "b"), files -> {
            files.write(SandboxFile.link("a", "/"));
            files.delete("b");
            files.write("notes/c", "c");
        });

        assertThat(patch.text()).isEmpty();
        assertThat(patch.violation()).isEmpty();
        assertThat(patch.warnings()).singleElement().asString().contains("read-only", "'a', 'b', 'notes/c'");
    }

    @Test
    void aFolderThatHoldsFilesOfTheRequestIsNoJunk() {
        Patch patch = collect(project().file("src/fixture/node_modules/a/index.js", "a"), files -> {
            files.write("src/fixture/node_modules/b/index.js", "b");
            files.write("src/node_modules/b/index.js", "b");
        });

        assertThat(Edits.paths(patch)).containsExactly("src/fixture/node_modules/b/index.js");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theIgnoreFilesAboveASubfolderApply(boolean fromCommit, @TempDir Path repository) throws Exception {
        Path folder = Files.createDirectories(repository.resolve("apps/shop"));
        Files.writeString(repository.resolve(".gitignore"), "target/\n*.log\n/top\n");
        Files.writeString(repository.resolve("apps/.gitignore"), "/shop/out\n");
        Files.writeString(folder.resolve(".gitignore"), "!/keep.log\n");
        String commitAll = "git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm a";
        assertThat(new ProcessBuilder("sh", "-c", commitAll)
                        .directory(repository.toFile())
                        .start()
                        .waitFor())
                .isZero();
        RunRequest.Builder request =
                fromCommit ? request().commit(folder, "HEAD") : request().directory(folder);

        Patch patch = collect(
                request.allow("**"),
                files -> List.of("target/A.class", "a.log", "out", "keep.log", "top")
                        .forEach(path -> files.write(path, "new")));

        assertThat(Edits.paths(patch)).containsExactly("keep.log", "top");
        assertThat(patch.droppedFiles()).containsExactly("a.log", "out", "target/A.class");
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
        assertThat(Edits.paths(patch))
                .containsExactly(
                        "src/.gitignore",
                        "src/keep.log",
                        "src/named.bin",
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
                        "src/.venv/python",
                        "fifo",
                        "bad\\u001bname");
        assertThat(patch.warnings())
                .containsExactly(
                        "Left out of the patch for being outside allowedPaths: 'bad\\u001bname', 'docs/new.md', 'fifo', 'notes.txt'.",
                        "Left out of the patch for being ignored by the request's .gitignore: 'src/a.log', 'src/out/a'.");
    }

    @Test
    void aGivenFileIsComparedEvenWhereNewOnesAreIgnored() {
        Patch patch = collect(project().file("src/out/given.log", "a"), files -> files.write("src/out/given.log", "b"));

        assertThat(Edits.paths(patch)).containsExactly("src/out/given.log");
    }

    static Stream<Arguments> violations() {
        return Stream.of(
                violation("'test.py' was changed, but is outside", files -> files.write("test.py", "longer\n")),
                violation("'test.py' was changed, but is outside", files -> files.write("test.py", "same\n")),
                violation(
                        "'test.py' was changed",
                        files -> files.write(SandboxFile.of("test.py", "test\n").withMode(0755))),
                violation("'test.py' was deleted", files -> files.delete("test.py")),
                violation(
                        "'src/link' is a new link to '/etc/hosts'",
                        files -> files.write(SandboxFile.link("src/link", "/etc/hosts"))),
                violation("leads out", files -> files.write(SandboxFile.link("src/pkg/util.py", "../../../x"))),
                violation("leads out", files -> files.write(SandboxFile.link("src/new", "../outside/passwd"))),
                violation("leads into git's", files -> files.write(SandboxFile.link("src/new", "../.git/config"))),
                violation(
                        "'up' is a link to 'src/link/../..'", files -> files.write(SandboxFile.link("src/link", "."))),
                violation("'src/pipe' is a FIFO", files -> files.makeFifo("src/pipe")),
                violation("'src/big' is larger than 1,000 bytes", files -> files.write("src/big", "x".repeat(1001))),
                violation("'src/a\\nb' holds a control", files -> files.write("src/a\nb", "")),
                violation("'src/.GIT/config' names git's", files -> files.write("src/.GIT/config", "")),
                violation("nested too deeply", files -> files.write("src/" + "d/".repeat(150) + "f", "")),
                violation("'test.py' was deleted", files -> {
                    files.delete("test.py");
                    files.write("test.py/now-a-folder", "");
                }));
    }

    static Stream<Arguments> violationsOfTheNarrowPolicy() {
        return Stream.of(
                violation("'src/pkg/util.py' is no longer text", files -> files.write("src/pkg/util.py", "\0")),
                violation(
                        "'src/pkg/util.py' is a new link",
                        files -> files.write(SandboxFile.link("src/pkg/util.py", "x"))),
                violation("'src/new' is a new link", files -> files.write(SandboxFile.link("src/new", "app.py"))),
                violation("'src/App.py' and 'src/app.py'", files -> files.write("src/App.py", "")),
                violation("'src/PKG/a' and 'src/pkg/util.py'", files -> {
                    files.write("src/PKG/0", "");
                    files.write("src/PKG/a", "");
                }));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("violationsOfTheNarrowPolicy")
    void theNarrowPolicyAdmitsOnlyTextWithPortableNames(String message, Consumer<FakeFiles> agent) {
        Consumer<FakeFiles> withABinary = agent.andThen(files -> files.write(SandboxFile.of("src/new.bin", BINARY)));

        Patch narrow = collect(textProject(RequestPolicy.narrow()), withABinary);
        Patch byDefault = collect(textProject(RequestPolicy.defaults()), withABinary);

        assertThat(narrow.violation().orElseThrow()).contains(message);
        assertThat(Edits.paths(narrow)).isEmpty();
        assertThat(narrow.warnings()).singleElement().asString().contains("not being text", "'src/new.bin'");
        assertThat(byDefault.violation()).isEmpty();
        assertThat(Edits.paths(byDefault)).contains("src/new.bin").hasSizeGreaterThan(1);
    }

    private static RunRequest.Builder textProject(RequestPolicy policy) {
        return RequestValidator.of(policy)
                .request("x")
                .file("src/app.py", "old\n")
                .file("src/pkg/util.py", "util\n")
                .allow("src/**");
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("violations")
    void aViolationNamesItsPathAndKeepsTheAllowedChanges(String message, Consumer<FakeFiles> agent) {
        Patch patch = collect(project(), agent.andThen(files -> files.write("src/app.py", "new\n")));

        assertThat(patch.violation().orElseThrow()).contains(message).hasLineCount(1);
        assertThat(Edits.paths(patch)).containsExactly("src/app.py");
        assertThat(patch.text()).contains("+new\n");
    }

    @Test
    void aGivenFolderReplacedByALinkFailsTheRun() {
        Patch patch = collect(request().file("src/a", "a").allow("src/**"), files -> {
            files.delete("src");
            files.write(SandboxFile.link("src", "/etc"));
        });

        assertThat(patch.violation().orElseThrow()).contains("'src' was a folder");
    }

    @Test
    void whatWouldBeDroppedIsNotReadAndHugeFoldersAreListedWhole() {
        RunRequest request = project().file("src/deps/given", "a").build();
        FakeSandbox sandbox = Edits.stage(request);
        IntStream.range(0, 60_000).forEach(i -> sandbox.files().write("src/node_modules/" + i, ""));
        for (String path : List.of(".git/HEAD", "src/deps/given", "src/a.log", "lib/y")) {
            sandbox.files().write(path, "b");
        }
        List<Object> read = new ArrayList<>();
        Sandbox spy = (Sandbox) Proxy.newProxyInstance(
                Sandbox.class.getClassLoader(), new Class<?>[] {Sandbox.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("stream")) {
                        read.addAll((Collection<?>) arguments[0]);
                    }
                    try {
                        return method.invoke(sandbox, arguments);
                    } catch (ReflectiveOperationException e) {
                        throw e.getCause();
                    }
                });

        Patch patch = collect(request, Tree.EMPTY, spy);

        assertThat(patch.violation()).isEmpty();
        assertThat(Edits.paths(patch)).containsExactly("src/deps/given");
        assertThat(patch.droppedFiles()).containsExactly("lib/y", "src/a.log", "src/node_modules/");
        assertThat(read)
                .isNotEmpty()
                .isSubsetOf(request.files().stream()
                        .map(file -> "/workspace/" + file.path())
                        .toArray());
    }

    @Test
    void theSetUpsOutputStaysOutAndOnlyChangesToItAreNamed() {
        RunRequest request = project().allow("**").build();
        Content text = Content.of(new byte[] {'a'});
        Tree tools = Tree.of(Stream.of("gen/edited", "gen/removed", "gen/same", "node_modules/x/a.js")
                .map(path -> Entry.file(path, false, text))
                .toList());
        FakeSandbox sandbox = Edits.stage(request);
        TreeWriter.write(tools, sandbox, Sandbox.WORKSPACE);
        sandbox.files().write("gen/edited", "b");
        sandbox.files().delete("gen/removed");
        sandbox.files().write("gen/new.py", "new");
        sandbox.files().write("node_modules/x/a.js", "b");

        Patch patch = collect(request, tools, sandbox);

        assertThat(Edits.paths(patch)).containsExactly("gen/new.py");
        assertThat(patch.droppedFiles()).isEmpty();
        assertThat(patch.warnings())
                .singleElement()
                .asString()
                .endsWith("set-up's output: 'gen/edited', 'gen/removed'.");
    }

    @Test
    void aWarningNamesFoldersOnceFilesAreTooMany() {
        Patch patch = collect(project().file("pom.xml", ""), files -> {
            IntStream.range(0, 30).forEach(i -> files.write("docs/api/" + i, ""));
            files.write("notes.txt", "");
            files.write("target/classes/A.class", "");
        });

        assertThat(patch.warnings()).singleElement().asString().endsWith(": 'docs/api/', 'notes.txt'.");
        assertThat(patch.droppedFiles()).hasSize(32);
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
        assertThat(read.violation().orElseThrow()).contains("'a' takes the changed files past 1,000");
        assertThat(kept.violation().orElseThrow()).contains("'a' takes the changed files past 1,000");
        assertThat(diff.violation().orElseThrow()).contains("The patch is larger than 1,000");
        assertThat(List.of(flood, read, kept, diff))
                .allMatch(patch -> patch.text().isEmpty() && patch.changes().isEmpty());
    }

    @Test
    void aScreenKeepsAFileOutAndFailsTheRun() throws IOException {
        RunRequest request = project().build();
        FakeSandbox sandbox = Edits.stage(request);
        sandbox.files().write("src/leak", "token");

        Patch patch = PatchCollector.collect(
                request, Tree.EMPTY, sandbox, path -> false, file -> Optional.of("holds a secret."));

        assertThat(patch.violation()).contains("'src/leak' holds a secret.");
        assertThat(patch.text()).isEmpty();
    }

    @Test
    void aFailingBackendIsNotTheAgentsFault() {
        RunRequest request = project().build();
        FakeSandbox sandbox = Edits.stage(request);
        sandbox.die();

        assertThatThrownBy(() -> collect(request, Tree.EMPTY, sandbox)).isInstanceOf(SandboxException.class);
    }

    private static Arguments violation(String message, Consumer<FakeFiles> agent) {
        return arguments(message, agent);
    }
}
