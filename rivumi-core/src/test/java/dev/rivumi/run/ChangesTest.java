package dev.rivumi.run;

import static dev.rivumi.request.SourceFile.link;
import static dev.rivumi.request.SourceFile.text;
import static dev.rivumi.run.FileChange.added;
import static dev.rivumi.run.FileChange.deleted;
import static dev.rivumi.run.FileChange.modified;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.ChildJvm;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class ChangesTest {
    private static final FileChange EDIT = modified(text("a.txt", "old"), text("a.txt", "new"));

    @TempDir
    Path root;

    @BeforeEach
    void createProject() throws IOException {
        for (String path : List.of("a.txt", "dir/only.txt", "file")) {
            Files.createDirectories(root.resolve(path).getParent());
            Files.writeString(root.resolve(path), "old");
        }
    }

    @Test
    void aStoredResultAppliesEveryKindOfChange() throws IOException {
        Files.createDirectories(root.resolve("dir/empty"));
        Files.writeString(Files.createDirectories(root.resolve("x/y")).resolve("z"), "old");
        Changes changes = Changes.of(List.of(
                EDIT,
                deleted(text("dir/only.txt", "old")),
                added(text("dir", "was a folder")),
                deleted(text("file", "old")),
                added(text("file/in/it", "was a file")),
                deleted(text("x/y/z", "old"))));

        RunResult.fromJson(RunResult.builder("r").changes(changes).build().toJson())
                .changes()
                .applyTo(root);

        assertThat(tree())
                .isEqualTo(Map.of(
                        "a.txt",
                        "new",
                        "dir",
                        "was a folder",
                        "file",
                        "/",
                        "file/in",
                        "/",
                        "file/in/it",
                        "was a file"));
    }

    @Test
    void permissionsAreKeptUnlessTheRunChangedThem() throws IOException {
        Files.setPosixFilePermissions(root.resolve("a.txt"), PosixFilePermissions.fromString("rwx------"));
        Files.setPosixFilePermissions(root.resolve("file"), PosixFilePermissions.fromString("rw-r-----"));

        Changes.of(List.of(
                        EDIT,
                        modified(text("file", "old"), text("file", "old").withExecutable(true)),
                        added(text("run", "").withExecutable(true))))
                .applyTo(root);

        assertThat(permissions("a.txt")).isEqualTo("rwx------");
        assertThat(permissions("file")).isEqualTo("rwxr-x---");
        assertThat(permissions("run")).startsWith("rwx");
    }

    @Test
    void anyConflictAppliesNothingAndAllAreNamed() throws IOException {
        Map<String, String> before = tree();
        Changes changes = Changes.of(List.of(
                EDIT,
                added(text("dir", "a folder with a file is in the way")),
                modified(text("file", "other"), text("file", "new")),
                added(text("file/below", "")),
                deleted(text("missing", ""))));

        assertThatThrownBy(() -> changes.applyTo(root))
                .isInstanceOfSatisfying(
                        ChangeConflictException.class,
                        e -> assertThat(e.paths()).containsExactly("dir", "file", "file/below", "missing"));
        assertThat(tree()).isEqualTo(before);
    }

    @Test
    void noLinkIsFollowed(@TempDir Path outside) throws IOException {
        Path victim = Files.writeString(outside.resolve("victim"), "old");
        Files.createSymbolicLink(root.resolve("folder"), outside);
        Files.createSymbolicLink(root.resolve("link"), victim);
        Files.createSymbolicLink(root.resolve("dangling"), outside.resolve("new"));

        for (FileChange change : List.of(
                modified(text("link", "old"), text("link", "new")),
                deleted(text("folder/victim", "old")),
                added(text("folder/new", "new")),
                added(text("dangling", "new")))) {
            assertThatThrownBy(() -> Changes.of(List.of(change)).applyTo(root))
                    .isInstanceOf(ChangeConflictException.class);
        }
        assertThat(victim).hasContent("old");
        assertThat(outside.toFile().list()).containsExactly("victim");
    }

    @Test
    void linksAreMadeChangedAndDeletedAsLinks(@TempDir Path outside) throws IOException {
        Files.createSymbolicLink(root.resolve("out"), outside);
        Files.createSymbolicLink(root.resolve("link"), Path.of("a.txt"));
        Changes changes = Changes.of(List.of(
                deleted(link("out", outside.toString())),
                added(text("out/new", "inside")),
                modified(link("link", "a.txt"), text("link", "now a file")),
                modified(text("file", "old"), link("file", "dir/"))));
        String json = RunResult.builder("r").changes(changes).build().toJson();

        RunResult.fromJson(json).changes().applyTo(root);

        assertThat(json).contains("\"mode\":\"120000\",\"content\":\"dir/\"");
        assertThat(changes.files().get(0).linkTarget()).contains("dir/");
        assertThat(Files.readSymbolicLink(root.resolve("file"))).hasToString("dir/");
        assertThat(files(root))
                .isEqualTo(Map.of("a.txt", "old", "dir/only.txt", "old", "link", "now a file", "out/new", "inside"));
        assertThat(outside).isEmptyDirectory();
    }

    @Test
    void aResultThatLacksItsChangesSaysSo() throws IOException {
        RunResult none = RunResult.builder("r").reason(RunReason.VERIFIED).build();
        RunResult listed = RunPage.of(List.of(none), null).runs().get(0);
        String listedByAnOlderServer = "{\"runs\": [" + none.toJson() + "]}";

        for (RunResult result : List.of(
                listed,
                RunResult.fromJson(listed.toJson()),
                RunPage.fromJson(listedByAnOlderServer).runs().get(0),
                none.toBuilder().patch("diff --git a/a.txt b/a.txt\n").build(),
                none.toBuilder().changedFiles(List.of("a.txt")).build())) {
            assertThatThrownBy(() -> result.changes().applyTo(root)).hasMessageContaining("Runs.find");
            assertThatThrownBy(() -> result.changes().commitTo(root, "fix", "Fix"))
                    .hasMessageContaining("Runs.find");
        }
        none.changes().applyTo(root);
    }

    @Test
    void committingWithoutRivumiGitNamesIt() {
        assertThatThrownBy(() -> Changes.of(List.of(EDIT)).commitTo(root, "fix", "Fix"))
                .hasMessageContaining("rivumi-git");
    }

    @Test
    void aFailureHalfwayIsRolledBack() throws IOException {
        Map<String, String> before = tree();
        // Each fits the folder, but the last needs a folder where the one before it puts a file.
        Changes changes = Changes.of(List.of(
                EDIT,
                deleted(text("dir/only.txt", "old")),
                added(text("dir", "")),
                added(text("new/folder/z", "")),
                added(text("new/folder/z/clash", ""))));

        assertThatThrownBy(() -> changes.applyTo(root))
                .isInstanceOf(IOException.class)
                .isNotInstanceOf(ChangeConflictException.class);
        assertThat(tree()).isEqualTo(before);
    }

    @Test
    void namesInAnyScriptApplyUnderTheCLocale() throws Exception {
        assertThat(ChildJvm.run("64m", ChangesTest.class, root.toString())).isEmpty();

        try (Stream<Path> files = Files.walk(root)) {
            assertThat(files.map(file -> file.toUri().getRawPath()))
                    .anyMatch(path -> path.endsWith("/%E6%97%A5/%C3%A9%20+%25.txt"));
        }
    }

    public static void main(String[] arguments) throws IOException {
        String path = "日/é +%.txt";
        Changes.of(List.of(added(text(path, "1")))).applyTo(Path.of(arguments[0]));
        Changes.of(List.of(modified(text(path, "1"), text(path, "2")))).applyTo(Path.of(arguments[0]));
    }

    /** Returns the text of each regular file below a folder. */
    static Map<String, String> files(Path folder) throws IOException {
        Map<String, String> files = new TreeMap<>();
        try (Stream<Path> entries = Files.walk(folder)) {
            for (Path file : entries.filter(entry -> Files.isRegularFile(entry, NOFOLLOW_LINKS))
                    .toList()) {
                files.put(folder.relativize(file).toString(), Files.readString(file));
            }
        }
        return files;
    }

    private String permissions(String path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(root.resolve(path)));
    }

    @Test
    void aResultInABrokenEncodingIsRefusedAndIsNoFailureOfItsStream() {
        byte[] brokenUtf32 = {0, 0, 0, ' ', 's', 's', 's', 's'};

        assertThatThrownBy(() -> RunResult.fromJson(new ByteArrayInputStream(brokenUtf32)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("not valid JSON");
    }

    private Map<String, String> tree() throws IOException {
        Map<String, String> tree = new TreeMap<>();
        try (Stream<Path> entries = Files.walk(root)) {
            for (Path entry : entries.skip(1).toList()) {
                tree.put(
                        root.relativize(entry).toString(),
                        Files.isDirectory(entry, NOFOLLOW_LINKS) ? "/" : Files.readString(entry));
            }
        }
        return tree;
    }
}
