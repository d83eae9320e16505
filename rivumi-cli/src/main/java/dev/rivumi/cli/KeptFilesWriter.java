package dev.rivumi.cli;

import dev.rivumi.run.RunResult;
import dev.rivumi.run.Runs;
import dev.rivumi.run.UntrustedText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Saves a run's kept files: in the folder that the options name, or else in a new temporary one. */
record KeptFilesWriter(Terminal terminal, @Nullable Path folder) {
    /** The sandbox chooses the files' names, so they never go among the user's own. */
    void check() {
        if (folder == null) {
            return;
        }
        try (Stream<Path> present = Files.list(Files.createDirectories(folder))) {
            if (present.findAny().isPresent()) {
                throw new IllegalArgumentException(folder + " is not empty. Give --keep-in a new or empty folder.");
            }
        } catch (IOException e) {
            throw new IllegalArgumentException("--keep-in needs a new or empty folder: " + e, e);
        }
    }

    /** Returns whether all went well. */
    boolean save(Runs runs, RunResult result) {
        if (result.keptFiles().isEmpty()) {
            return true;
        }
        try {
            Path target = folder != null ? folder : Files.createTempDirectory("rivumi-kept-");
            runs.find(result.runId()).orElseThrow().saveKeptFiles(target);
            terminal.err().println(UntrustedText.line("The kept files are in " + target));
            return true;
        } catch (IOException | RuntimeException e) {
            terminal.err().println(UntrustedText.line("The kept files were not saved: " + e));
            return false;
        }
    }
}
