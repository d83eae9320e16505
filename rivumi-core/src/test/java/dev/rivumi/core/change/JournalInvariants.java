package dev.rivumi.core.change;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;

/** Any bytes are refused with the remedy, or are a journal that stays inside its folder and survives being written. */
public final class JournalInvariants {
    private JournalInvariants() {}

    public static void check(byte[] bytes) throws IOException {
        Path folder = Files.createTempDirectory("rivumi-journal");
        Path file = Files.write(folder.resolve("journal"), bytes);
        try {
            UpdateJournal journal;
            try {
                journal = UpdateJournal.read(file).orElseThrow();
            } catch (IOException refused) {
                assertThat(refused).hasMessageContaining("Remove the folder");
                return;
            }
            Stream.concat(journal.steps().stream().map(UpdateJournal.Step::path), journal.newFolders().stream())
                    .forEach(path -> assertThat("/" + path.toLowerCase(Locale.ROOT) + "/")
                            .doesNotContain("//", "/./", "/../", "/.git/", "\0"));
            journal.write(file);
            assertThat(UpdateJournal.read(file)).contains(journal);
        } finally {
            Files.delete(file);
            Files.delete(folder);
        }
    }
}
