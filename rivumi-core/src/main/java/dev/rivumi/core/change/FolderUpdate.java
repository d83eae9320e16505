package dev.rivumi.core.change;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import dev.rivumi.core.change.UpdateJournal.Step;
import dev.rivumi.core.tree.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Makes changes in a folder, all or none, even if the process is killed.
 *
 * <p>New content is written aside first, so a full disk harms nothing. Then the journal is written, and each file is
 * changed by one rename. Renaming the journal ends the update. One that did not get that far is undone, by its own
 * process or else by the next update.
 */
public final class FolderUpdate {
    private final TargetFolder folder;
    private final StagingArea staging;

    private FolderUpdate(Path root, StagingArea staging) {
        this.folder = new TargetFolder(root);
        this.staging = staging;
    }

    /** Makes the changes, or throws {@link ChangesDoNotFitException} if they do not fit. */
    public static void apply(List<FileEdit> edits, Path folder) throws IOException {
        Path root = folder.toRealPath();
        if (edits.isEmpty() && Files.notExists(root.resolve(StagingArea.NAME), NOFOLLOW_LINKS)) {
            return;
        }
        try (StagingArea staging = StagingArea.lock(root)) {
            if (!new FolderUpdate(root, staging).settleEarlierUpdate(edits)) {
                new FolderUpdate(root, staging).apply(edits);
            }
        }
    }

    /** Returns whether the earlier update had made these very changes. */
    private boolean settleEarlierUpdate(List<FileEdit> edits) throws IOException {
        Optional<UpdateJournal> unfinished = UpdateJournal.read(staging.journal());
        if (unfinished.isPresent()) {
            undo(unfinished.get());
        }
        Optional<UpdateJournal> finished = UpdateJournal.read(staging.finishedJournal());
        boolean made = finished.isPresent() && madeAll(finished.get(), edits);
        finished.ifPresent(this::removeEmptiedFolders);
        staging.discardFiles();
        return made;
    }

    private boolean madeAll(UpdateJournal journal, List<FileEdit> edits) throws IOException {
        if (!journal.steps().equals(edits.stream().map(Step::of).toList())) {
            return false;
        }
        for (Step step : journal.steps()) {
            boolean made = step.written() != null
                    ? folder.holds(step.path(), step.written())
                    : folder.kindAt(step.path()) == TargetFolder.Kind.NOTHING
                            || folder.kindAt(step.path()) == TargetFolder.Kind.FOLDER;
            if (!made) {
                return false;
            }
        }
        return true;
    }

    private void apply(List<FileEdit> edits) throws IOException {
        new ConflictFinder(folder, edits).requireNone();
        UpdateJournal journal = new UpdateJournal(List.of(), List.of());
        try {
            journal = stage(edits);
            journal.write(staging.journal());
            install(journal.steps());
            Files.move(staging.journal(), staging.finishedJournal(), ATOMIC_MOVE);
        } catch (IOException | RuntimeException failure) {
            rollBack(journal, failure);
            throw failure;
        }
        removeEmptiedFolders(journal);
        try {
            staging.discardFiles();
        } catch (IOException e) {
            // The outcome is settled, and reporting a failure now would misstate it. The next update tidies up.
        }
    }

    private UpdateJournal stage(List<FileEdit> edits) throws IOException {
        List<Step> steps = new ArrayList<>();
        Set<String> newFolders = new TreeSet<>();
        for (FileEdit edit : edits) {
            Entry after = edit.after();
            if (after == null) {
                steps.add(Step.of(edit));
                continue;
            }
            Path target = folder.resolve(edit.path());
            FileVersion written = NewFiles.write(after, staging.newFile(steps.size()), edit.original(), target);
            if (edit.original() != null) {
                keep(target, staging.oldFile(steps.size()));
            } else {
                newFolders.addAll(foldersToMake(edit.path()));
            }
            steps.add(new Step(edit.path(), edit.original(), written));
        }
        return new UpdateJournal(steps, List.copyOf(newFolders));
    }

    private List<String> foldersToMake(String path) throws IOException {
        List<String> steps = TargetFolder.steps(path);
        return steps.subList(
                steps.indexOf(folder.firstAlias(path).orElse(folder.firstNonFolder(path))), steps.size() - 1);
    }

    /** Gives a file a second name, so that its first is never missing. */
    private static void keep(Path file, Path copy) throws IOException {
        try {
            if (!Files.isSymbolicLink(file)) {
                Files.createLink(copy, file);
                return;
            }
        } catch (IOException | UnsupportedOperationException noHardLinks) {
            // A copy does as well.
        }
        Files.copy(file, copy, NOFOLLOW_LINKS, COPY_ATTRIBUTES);
    }

    private void install(List<Step> steps) throws IOException {
        for (int i = 0; i < steps.size(); i++) {
            if (steps.get(i).written() == null) {
                folder.moveOut(steps.get(i).path(), staging.oldFile(i));
            }
        }
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            if (step.original() == null) {
                makeRoom(step.path());
                folder.add(staging.newFile(i), step.path());
            } else if (step.written() != null) {
                Files.move(staging.newFile(i), folder.resolve(step.path()), ATOMIC_MOVE);
            }
        }
    }

    private void makeRoom(String path) throws IOException {
        Optional<String> alias = folder.firstAlias(path);
        if (!folder.clear(alias.orElse(path))) {
            throw alias.isPresent()
                    ? ChangesDoNotFitException.merged(List.of(path))
                    : ChangesDoNotFitException.differs(List.of(path));
        }
    }

    private void rollBack(UpdateJournal journal, Exception failure) throws IOException {
        try {
            undo(journal);
            staging.discardFiles();
        } catch (IOException e) {
            failure.addSuppressed(e);
            throw new IOException(
                    "The changes failed and could not all be undone. Leave the folder " + StagingArea.NAME
                            + " in place: the next applyTo undoes the rest.",
                    failure);
        }
    }

    /** It may itself be cut short and repeated. A file that someone has changed since is left as it is. */
    private void undo(UpdateJournal journal) throws IOException {
        List<Step> steps = journal.steps();
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            boolean installed = step.written() != null
                    && TargetFolder.kindOf(staging.newFile(i)) == TargetFolder.Kind.NOTHING
                    && folder.holds(step.path(), step.written());
            if (installed && step.original() == null) {
                folder.moveOut(step.path(), staging.newFile(i));
            } else if (installed && hasOldFile(i)) {
                Files.move(staging.oldFile(i), folder.resolve(step.path()), ATOMIC_MOVE);
            }
        }
        for (int i = journal.newFolders().size() - 1; i >= 0; i--) {
            folder.removeIfEmpty(journal.newFolders().get(i));
        }
        for (int i = 0; i < steps.size(); i++) {
            String path = steps.get(i).path();
            if (steps.get(i).written() == null && hasOldFile(i) && folder.clear(folder.firstNonFolder(path))) {
                folder.add(staging.oldFile(i), path);
            }
        }
        Files.deleteIfExists(staging.journal());
    }

    private boolean hasOldFile(int index) throws IOException {
        TargetFolder.Kind kind = TargetFolder.kindOf(staging.oldFile(index));
        return kind == TargetFolder.Kind.FILE || kind == TargetFolder.Kind.LINK;
    }

    /** As git does. */
    private void removeEmptiedFolders(UpdateJournal journal) {
        for (Step step : journal.steps()) {
            String parent = step.written() == null ? Entry.parentOf(step.path()) : "";
            while (!parent.isEmpty() && folder.removeIfEmpty(parent)) {
                parent = Entry.parentOf(parent);
            }
        }
    }
}
