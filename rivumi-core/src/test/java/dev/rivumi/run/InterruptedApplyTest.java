package dev.rivumi.run;

import static dev.rivumi.request.SourceFile.text;
import static dev.rivumi.run.FileChange.added;
import static dev.rivumi.run.FileChange.deleted;
import static dev.rivumi.run.FileChange.modified;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.ChildJvm;
import dev.rivumi.core.tree.Digest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code applyTo} does with what an earlier call left, or seems to have left. */
@DisabledOnOs(OS.WINDOWS)
class InterruptedApplyTest {
    private static final int EDITS = 3_000;
    private static final int KILLED = 128 + 9;
    private static final String STAGING = ".rivumi-apply/.git/";
    private static final Changes OTHER = Changes.of(List.of(added(text("other", "other"))));

    @TempDir
    Path temp;

    private Path root;

    @ParameterizedTest
    @ValueSource(strings = {STAGING + "100.new", "b/new/file", STAGING + "finished"})
    void afterSigkillEachFileIsWholeAndTheSameChangesFinish(String killOnceThisExists) throws Exception {
        killDuringApply(killOnceThisExists);

        assertThat(IntStream.range(0, EDITS).mapToObj(i -> root.resolve(edited(i))))
                .allSatisfy(file -> assertThat(Files.readString(file)).isIn("old", "new"));
        changes().applyTo(root);

        assertThat(ChangesTest.files(root)).isEqualTo(after());
        assertThat(root.resolve(".rivumi-apply")).doesNotExist();
    }

    @Test
    void otherChangesFirstUndoTheRestButKeepEditsMadeSince() throws Exception {
        killDuringApply("b/new/file");
        assertThat(root.resolve(edited(0))).hasContent("new");
        Files.writeString(root.resolve(edited(0)), "edited since");

        OTHER.applyTo(root);

        Map<String, String> expected = before();
        expected.putAll(Map.of("other", "other", edited(0), "edited since"));
        assertThat(ChangesTest.files(root)).isEqualTo(expected);
        assertThat(root.toFile().list()).containsExactlyInAnyOrder("a", "c", "gone", "other");
    }

    @Test
    void callsAtOnceDoNotUndoEachOther() throws Exception {
        Process child = start();
        awaitFile(child, STAGING + "100.new");

        IntStream.range(0, 4).parallel().forEach(i -> {
            try {
                Changes.of(List.of(added(text("other" + i, "")))).applyTo(root);
            } catch (IOException e) {
                throw new AssertionError(e);
            }
        });

        assertThat(child.waitFor()).isZero();
        assertThat(ChangesTest.files(root)).containsAllEntriesOf(after()).hasSize(after().size() + 4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"../outside/", ".git/", ".GIT/", "link/"})
    void aPlantedJournalReachesNothingOutsideOrInGitsFolder(String folder) throws Exception {
        root = temp.resolve("project");
        String victim = "100644 " + Digest.of("victim".getBytes(UTF_8));
        write(temp, Map.of("outside/victim", "victim", "project/.git/victim", "victim"));
        Files.createDirectory(temp.resolve("outside/empty"));
        Files.createSymbolicLink(root.resolve("link"), temp.resolve("outside"));
        write(
                root,
                Map.of(STAGING + "0.old", "planted", STAGING + "1.old", "planted", STAGING + "journal", """
                {"steps": [{"path": "%1$snew", "original": "%2$s"},
                  {"path": "%1$svictim", "original": "%2$s", "written": "%2$s"},
                  {"path": "%1$svictim", "written": "%2$s"}], "newFolders": ["%1$sempty"]}""".formatted(
                                folder, victim)));

        if (folder.equals("link/")) {
            OTHER.applyTo(root);
        } else {
            assertThatThrownBy(() -> OTHER.applyTo(root)).hasMessageContaining("not a journal that Rivumi wrote");
        }

        assertThat(ChangesTest.files(temp.resolve("outside"))).isEqualTo(Map.of("victim", "victim"));
        assertThat(temp.resolve("outside/empty")).isDirectory();
        assertThat(ChangesTest.files(root.resolve(".git"))).isEqualTo(Map.of("victim", "victim"));
    }

    @Test
    void aJournalThatIsNotTextIsRefusedWithItsRemedy() throws Exception {
        root = temp.resolve("project");
        Files.write(Files.createDirectories(root.resolve(STAGING)).resolve("journal"), new byte[] {(byte) 0x84});

        assertThatThrownBy(() -> OTHER.applyTo(root)).hasMessageContaining("Remove the folder");
    }

    @ParameterizedTest
    @ValueSource(strings = {".rivumi-apply", ".rivumi-apply/.git", STAGING + "lock"})
    void aLinkInPlaceOfTheWorkingFolderIsNotFollowed(String path) throws Exception {
        root = temp.resolve("project");
        write(temp, Map.of("outside/0.old", "victim"));
        Files.createDirectories(root.resolve(path).getParent());
        Files.createSymbolicLink(root.resolve(path), temp.resolve("outside"));

        assertThatThrownBy(() -> OTHER.applyTo(root)).hasMessageContaining("is in the way");

        assertThat(temp.resolve("outside").toFile().list()).containsExactly("0.old");
    }

    public static void main(String[] arguments) throws IOException {
        changes().applyTo(Path.of(arguments[0]));
    }

    /** A busy machine can let the child finish first, and then it is started anew. */
    private void killDuringApply(String file) throws Exception {
        for (int attempt = 0; attempt < 10; attempt++) {
            Process child = start();
            awaitFile(child, file);
            if (child.destroyForcibly().waitFor() == KILLED
                    && Files.exists(root.resolve(file))
                    && (file.startsWith(STAGING) || Files.exists(root.resolve(STAGING + "journal")))) {
                return;
            }
        }
        throw new AssertionError("The update was never killed in time.");
    }

    private Process start() throws IOException {
        root = Files.createTempDirectory(temp, "project");
        write(root, before());
        return ChildJvm.start("64m", InterruptedApplyTest.class, root.toString());
    }

    private void awaitFile(Process child, String file) {
        while (child.isAlive() && !Files.exists(root.resolve(file))) {
            LockSupport.parkNanos(500_000);
        }
    }

    /** Changes are made in the order of their paths, so the new file comes when half are done. */
    private static String edited(int index) {
        return (index < EDITS / 2 ? "a/" : "c/") + index;
    }

    private static Changes changes() {
        List<FileChange> changes =
                new ArrayList<>(List.of(added(text("b/new/file", "new")), deleted(text("gone/file", "old"))));
        IntStream.range(0, EDITS).forEach(i -> changes.add(modified(text(edited(i), "old"), text(edited(i), "new"))));
        return Changes.of(changes);
    }

    private static Map<String, String> before() {
        return filesWith("gone/file", "old");
    }

    private static Map<String, String> after() {
        return filesWith("b/new/file", "new");
    }

    private static Map<String, String> filesWith(String path, String text) {
        Map<String, String> files = new TreeMap<>(Map.of(path, text));
        IntStream.range(0, EDITS).forEach(i -> files.put(edited(i), text));
        return files;
    }

    private static void write(Path folder, Map<String, String> files) throws IOException {
        for (Map.Entry<String, String> file : files.entrySet()) {
            Files.createDirectories(folder.resolve(file.getKey()).getParent());
            Files.writeString(folder.resolve(file.getKey()), file.getValue());
        }
    }
}
