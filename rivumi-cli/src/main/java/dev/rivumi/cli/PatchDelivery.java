package dev.rivumi.cli;

import dev.rivumi.run.BranchCommit;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Puts a run's changes where the options say: in a patch file, on a branch or in the folder. */
record PatchDelivery(
        Terminal terminal,
        @Nullable Path patchFile,
        @Nullable FolderOptions folder) {
    private static final int MAX_SUBJECT = 72;

    private interface Step {
        void take() throws IOException;
    }

    /** Refuses what is bound to fail, before any model is paid. */
    void check() {
        if (patchFile != null && !Files.isDirectory(patchFile.toAbsolutePath().resolveSibling("."))) {
            throw new IllegalArgumentException("The folder of " + patchFile + " does not exist. Create it first.");
        }
        if (folder == null) {
            return;
        }
        if (folder.apply && isGitsOwn(folder.directory)) {
            throw new IllegalArgumentException("A bare repository has no files for --apply to change. Use --branch.");
        }
        if (folder.branch != null) {
            try {
                BranchCommit.check(folder.directory, folder.branch);
            } catch (IOException e) {
                throw new IllegalArgumentException(e.getMessage(), e);
            }
        }
    }

    /** Returns whether all went well. If not, the patch is in a file that is named, so that no work is lost. */
    boolean deliver(RunResult result) {
        boolean saved = patchFile != null && attempt("saved", () -> Files.writeString(patchFile, result.patch()));
        boolean well = saved || patchFile == null;
        if (folder != null && result.status() == RunStatus.COMPLETED) {
            String branch = folder.branch;
            well &= branch == null || attempt("committed", () -> commit(result, folder, branch));
            well &= !folder.apply || attempt("applied", () -> apply(result, folder.directory));
        }
        if (!well && !saved) {
            attempt("rescued", () -> rescue(result));
        }
        return well;
    }

    private void commit(RunResult result, FolderOptions options, String branch) throws IOException {
        if (result.changedFiles().isEmpty()) {
            say("Nothing changed, so no branch was made.");
            return;
        }
        BranchCommit commit = result.changes().commitTo(options.directory, branch, messageFor(options.task));
        say("Committed the changes as " + commit + ".");
        commit.warnings().forEach(warning -> say("Warning: " + warning));
    }

    private void apply(RunResult result, Path directory) throws IOException {
        result.changes().applyTo(directory);
        say("Applied the changes to " + directory + ".");
    }

    /** The printed patch will not do, since its control characters are spelled out. */
    private void rescue(RunResult result) throws IOException {
        Path file = Files.writeString(Files.createTempFile("rivumi-", ".patch"), result.patch());
        say("The patch is kept in " + file);
    }

    private boolean attempt(String outcome, Step step) {
        try {
            step.take();
            return true;
        } catch (IOException | RuntimeException e) {
            boolean bareName = e instanceof FileSystemException || e.getMessage() == null;
            say("The changes were not " + outcome + ": " + (bareName ? e : e.getMessage()));
            return false;
        }
    }

    private void say(String line) {
        terminal.err().println(terminal.reworded(line));
    }

    /** Returns the task, under a shortened first line if its own is too long for a subject. */
    private static String messageFor(String task) {
        String text = task.strip();
        String first = text.lines().findFirst().orElseThrow();
        if (first.codePointCount(0, first.length()) > MAX_SUBJECT) {
            return first.substring(0, first.offsetByCodePoints(0, MAX_SUBJECT - 3)) + "...\n\n" + text;
        }
        return (first + "\n\n" + text.substring(first.length()).strip()).strip();
    }

    private static boolean isGitsOwn(Path directory) {
        return Files.isRegularFile(directory.resolve("HEAD")) && Files.isDirectory(directory.resolve("objects"));
    }
}
