package dev.rivumi.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class SqliteMigrationTest extends MigrationContract {
    @Override
    TestDatabase newDatabase() {
        return TestDatabase.sqlite(folder);
    }

    @Test
    void oldSetUpArchivesGoAndOtherFilesStay() throws IOException {
        Path archive = Files.createFile(folder.resolve("setup-" + "0a".repeat(32) + ".archive"));
        Path partial = Files.createFile(folder.resolve("setup-123.partial"));
        Path callers = Files.createFile(folder.resolve("setup-notes.archive"));

        database.open().close();

        assertThat(List.of(archive, partial, callers)).filteredOn(Files::exists).containsExactly(callers);
    }

    @Test
    void theOldFileCanShrink() throws IOException {
        try (Store store = database.open()) {
            store.endings().cancel(ContentFixture.submit(store, "o", ContentFixture.file("a", 1, 5 << 20)));

            store.retention().deleteOlderThan(Duration.ZERO);

            assertThat(Files.size(folder.resolve(Store.FILE))).isLessThan(1 << 20);
        }
    }
}
