package dev.rivumi.runtime.patch;

import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.git.ignore.IgnoreRules;
import dev.rivumi.request.RunRequest;
import dev.rivumi.request.SourceFile;
import dev.rivumi.run.Changes;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Computes a run's patch on the host, from bytes alone. Nothing that the agent wrote is executed or believed. */
public final class PatchCollector {
    /** Sees each new or changed text file before it is kept. */
    @FunctionalInterface
    public interface Screen {
        /** Returns why the file must fail the run, worded to follow its path: "holds the run's token." */
        Optional<String> objection(String path, byte[] content);
    }

    private PatchCollector() {}

    /** Does as {@link #collect(RunRequest, Sandbox, Set, Screen)}, with no screen. */
    public static Patch collect(RunRequest request, Sandbox sandbox, Set<String> ours) {
        return collect(request, sandbox, ours, (path, content) -> Optional.empty());
    }

    /**
     * Compares the sandbox's workspace with the request. Stop the sandbox's processes first.
     *
     * @param ours workspace paths, of files or whole folders, that the host made, such as a baseline's {@code .git};
     *     they are neither read nor listed, though any of the request's files among them are still compared
     * @throws SandboxException if the backend fails or the thread is interrupted
     */
    public static Patch collect(RunRequest request, Sandbox sandbox, Set<String> ours, Screen screen) {
        if (request.allowedPaths().isEmpty()) {
            return Patch.EMPTY;
        }
        Scope scope = new Scope(request, ours);
        DroppedFiles dropped = new DroppedFiles(sandbox, scope);
        Violations violations = new Violations();
        List<EditedFile> edits = new ArrayList<>();
        try {
            edits.addAll(new Workspace(request, sandbox, scope, screen, dropped, violations).edits());
        } catch (IgnoreRules.TooComplexException e) {
            violations.add(String.valueOf(e.getMessage()));
        }
        edits.sort(Comparator.comparing(EditedFile::path));
        removeCollisions(request, edits, violations);

        int maxBytes = request.policy().maxChangedBytes();
        GitDiff diff = new GitDiff(maxBytes);
        for (EditedFile edit : edits) {
            stopIfInterrupted();
            if (!diff.add(edit)) {
                // A part of the patch might not apply, as when a folder takes a deleted file's name.
                violations.add(edit.path(), "takes the patch past " + Texts.number(maxBytes) + " bytes.");
                return new Patch(Changes.NONE, "", dropped.toList(), violations.message());
            }
        }
        Changes changes = Changes.of(edits.stream().map(EditedFile::toChange).toList());
        return new Patch(changes, diff.text(), dropped.toList(), violations.message());
    }

    static void stopIfInterrupted() {
        if (Thread.currentThread().isInterrupted()) {
            throw new SandboxException(SandboxException.Kind.INTERRUPTED, "Interrupted while collecting the patch.");
        }
    }

    /** New names must fit beside the files that remain, by the rule that a request's names pass. */
    private static void removeCollisions(RunRequest request, List<EditedFile> edits, Violations violations) {
        Set<String> colliding = new HashSet<>();
        List<String> paths = pathsAfter(request, edits);
        for (PathRules.Collision collision : PathRules.collisions(paths, true)) {
            violations.add(collision.message() + ".");
            colliding.add(paths.get(collision.later()));
        }
        if (!colliding.isEmpty()) {
            edits.removeIf(edit -> edit.before() == null && colliding.contains(edit.path()));
            // One name of each clash is reported. If more share it, no new file is known to be safe.
            if (!PathRules.collisions(pathsAfter(request, edits), true).isEmpty()) {
                edits.removeIf(edit -> edit.before() == null);
            }
        }
    }

    /** Returns the paths after the edits, new ones last; none if there are no new ones to check. */
    private static List<String> pathsAfter(RunRequest request, List<EditedFile> edits) {
        Set<String> deleted = new HashSet<>();
        List<String> added = new ArrayList<>();
        for (EditedFile edit : edits) {
            if (edit.after() == null) {
                deleted.add(edit.path());
            } else if (edit.before() == null) {
                added.add(edit.path());
            }
        }
        if (added.isEmpty()) {
            return List.of();
        }
        List<String> paths = new ArrayList<>();
        request.files().stream()
                .map(SourceFile::path)
                .filter(path -> !deleted.contains(path))
                .forEach(paths::add);
        paths.addAll(added);
        return paths;
    }
}
