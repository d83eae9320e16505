package dev.rivumi.run;

import static com.google.common.jimfs.PathNormalization.CASE_FOLD_ASCII;
import static com.google.common.jimfs.PathNormalization.NFD;
import static dev.rivumi.request.SourceFile.text;
import static dev.rivumi.run.FileChange.added;
import static dev.rivumi.run.FileChange.deleted;
import static dev.rivumi.run.FileChange.modified;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Applies changes on a file system that, like a Mac's, keeps a name's spelling but ignores its case and form. */
class MergedNamesTest {
    private static final Configuration MERGING = Configuration.unix().toBuilder()
            .setNameCanonicalNormalization(NFD, CASE_FOLD_ASCII)
            .build();
    private static final Changes PROJECT =
            Changes.of(List.of(added(text("readme", "old")), added(text("src/a", "old"))));

    static Stream<List<FileChange>> merging() {
        return Stream.of(
                List.of(added(text("README", "new"))),
                List.of(added(text("SRC/b", "new"))),
                List.of(added(text("New", "1")), added(text("new", "2"))),
                List.of(added(text("Dir/a", "1")), added(text("dir/b", "2"))),
                List.of(added(text("\u00e9", "1")), added(text("e\u0301", "2"))),
                List.of(deleted(text("src/a", "old")), added(text("SRC/a", "1")), added(text("Src/b", "2"))));
    }

    @ParameterizedTest
    @MethodSource("merging")
    void namesThatWouldMergeAreRefusedOnlyWhereTheyWould(List<FileChange> files) throws IOException {
        Changes changes = Changes.of(files);
        try (FileSystem merging = Jimfs.newFileSystem(MERGING);
                FileSystem exact = Jimfs.newFileSystem(Configuration.unix())) {
            Path root = project(merging);

            assertThatThrownBy(() -> changes.applyTo(root))
                    .isInstanceOf(ChangeConflictException.class)
                    .hasMessageContaining("differs only by case or Unicode form");
            assertThat(ChangesTest.files(root)).isEqualTo(Map.of("readme", "old", "src/a", "old"));

            changes.applyTo(project(exact));
            assertThat(ChangesTest.files(exact.getPath("/project")))
                    .containsKey(files.get(files.size() - 1).path());
        }
    }

    @Test
    void aFileIsNotChangedThroughAnotherSpelling() throws IOException {
        try (FileSystem merging = Jimfs.newFileSystem(MERGING)) {
            Path root = project(merging);

            assertThatThrownBy(() -> Changes.of(List.of(modified(text("README", "old"), text("README", "new"))))
                            .applyTo(root))
                    .isInstanceOf(ChangeConflictException.class);
        }
    }

    @Test
    void aRenameThatChangesOnlyCaseApplies() throws IOException {
        try (FileSystem merging = Jimfs.newFileSystem(MERGING)) {
            Path root = project(merging);

            Changes.of(List.of(
                            deleted(text("readme", "old")),
                            added(text("README", "old")),
                            deleted(text("src/a", "old")),
                            added(text("Src/a", "old"))))
                    .applyTo(root);

            assertThat(ChangesTest.files(root)).isEqualTo(Map.of("README", "old", "Src/a", "old"));
        }
    }

    private static Path project(FileSystem files) throws IOException {
        Path root = Files.createDirectory(files.getPath("/project"));
        PROJECT.applyTo(root);
        return root;
    }
}
