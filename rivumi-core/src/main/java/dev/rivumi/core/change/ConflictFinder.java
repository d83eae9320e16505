package dev.rivumi.core.change;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the changes that do not fit a folder, without touching it. */
final class ConflictFinder {
    private final TargetFolder folder;
    private final List<FileEdit> edits;
    private final Set<String> deleted = new HashSet<>();

    ConflictFinder(TargetFolder folder, List<FileEdit> edits) {
        this.folder = folder;
        this.edits = edits;
        edits.stream().filter(edit -> edit.after() == null).forEach(edit -> deleted.add(edit.path()));
    }

    /** Whether a new name merges with another is left to the update, since deleting the other may make room. */
    void requireNone() throws IOException {
        List<String> differing = new ArrayList<>();
        List<String> merged = new ArrayList<>();
        for (FileEdit edit : edits) {
            FileVersion original = edit.original();
            if (folder.firstAlias(edit.path()).isPresent()) {
                if (original != null) {
                    merged.add(edit.path());
                }
            } else if (original == null
                    ? !willBeFree(folder.firstNonFolder(edit.path()))
                    : !folder.holds(edit.path(), original)) {
                differing.add(edit.path());
            }
        }
        if (!merged.isEmpty()) {
            throw ChangesDoNotFitException.merged(merged);
        }
        if (!differing.isEmpty()) {
            throw ChangesDoNotFitException.differs(differing);
        }
        requireInsideCheckout();
    }

    /** Returns whether nothing is at the path, or only folders and files that are being deleted. */
    private boolean willBeFree(String path) throws IOException {
        TargetFolder.Kind kind = TargetFolder.kindOf(folder.resolve(path));
        if (kind != TargetFolder.Kind.FOLDER) {
            return kind == TargetFolder.Kind.NOTHING || deleted.contains(path);
        }
        for (String name : folder.names(path)) {
            if (!willBeFree(path + "/" + name)) {
                return false;
            }
        }
        return true;
    }

    private void requireInsideCheckout() throws IOException {
        List<String> added = edits.stream()
                .filter(edit -> edit.original() == null)
                .map(FileEdit::path)
                .toList();
        Path root = folder.resolve("");
        Optional<GitOperations> git = added.isEmpty() || !root.getFileSystem().equals(FileSystems.getDefault())
                ? Optional.empty()
                : GitOperations.find();
        List<String> tracked = git.isPresent() ? git.get().trackedOutsideCheckout(root, added) : List.of();
        if (!tracked.isEmpty()) {
            throw ChangesDoNotFitException.outsideCheckout(tracked);
        }
    }
}
