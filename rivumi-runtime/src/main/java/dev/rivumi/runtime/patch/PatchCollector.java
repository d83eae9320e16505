package dev.rivumi.runtime.patch;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Change;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.diff.GitPatch;
import dev.rivumi.git.ignore.IgnoreRules;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.Changes;
import dev.rivumi.runtime.trees.ListedFiles;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Computes a run's patch on the host, from bytes alone. Nothing that the agent wrote is executed or believed. */
public final class PatchCollector {
    /** Sees each new or changed file before it is kept. */
    @FunctionalInterface
    public interface Screen {
        /** Returns why the file must fail the run, worded to follow its path: "holds the run's token." */
        Optional<String> objection(Entry file) throws IOException;
    }

    private final RunRequest request;
    private final Tree given;
    private final Tree tools;
    private final Sandbox sandbox;
    private final PatchablePaths scope;
    private final Violations violations = new Violations();
    private final DroppedFiles dropped;

    private PatchCollector(RunRequest request, Tree tools, Sandbox sandbox) {
        this.request = request;
        this.given = request.tree();
        this.tools = tools;
        this.sandbox = sandbox;
        scope = new PatchablePaths(request);
        dropped = new DroppedFiles(sandbox, scope, tools, isReadOnly());
    }

    /**
     * Compares the sandbox's workspace with the request. Unless the sandbox's processes were stopped, it may change meanwhile.
     *
     * @param tools what the set-up's output added to the workspace
     * @param mounted picks the workspace's paths that are mounts
     * @throws SandboxException if the backend fails or the thread is interrupted
     */
    public static Patch collect(
            RunRequest request, Tree tools, Sandbox sandbox, Predicate<String> mounted, Screen screen)
            throws IOException {
        PatchCollector collector = new PatchCollector(request, tools, sandbox);
        return collector.patchOf(collector.editsOrViolation(path -> path.equals(".git") || mounted.test(path), screen));
    }

    static void stopIfInterrupted() {
        if (Thread.currentThread().isInterrupted()) {
            throw new SandboxException(SandboxException.Kind.INTERRUPTED, "Interrupted while collecting the patch.");
        }
    }

    private List<Change> editsOrViolation(Predicate<String> hostMade, Screen screen) throws IOException {
        try {
            return edits(
                    new WorkspaceComparison(sandbox, given.plus(tools), this::isWorthEntering, hostMade).differences(),
                    screen);
        } catch (IgnoreRules.TooComplexException e) {
            violations.add(String.valueOf(e.getMessage()));
        } catch (SandboxException e) {
            if (!ListedFiles.caused(e)) {
                throw e;
            }
            violations.add("The agent left the workspace in a state that cannot be collected. " + e.getMessage());
        }
        return List.of();
    }

    private boolean isWorthEntering(String folder) {
        return !given.below(folder).isEmpty()
                || (!PatchablePaths.isTooDeep(folder) && scope.mayKeepBelow(folder))
                || (!tools.below(folder).isEmpty() && !scope.isJunk(folder, true));
    }

    private List<Change> edits(WorkspaceDifferences found, Screen screen) throws IOException {
        List<FileInfo> kept = new ArrayList<>();
        for (FileInfo file : found.written()) {
            String path = file.path();
            if (given.find(path).isPresent() ? mayChange(path, "changed") : isKept(file)) {
                kept.add(file);
            }
        }
        List<Change> edits = new WrittenFilesReader(request, dropped, violations, screen).read(sandbox, kept);
        for (Entry gone : found.deleted()) {
            if (given.find(gone.path()).isEmpty()) {
                dropped.addChangeToTools(gone.path());
            } else if (mayChange(gone.path(), "deleted")) {
                edits.add(new Change(gone, null));
            }
        }
        for (String folder : found.closedFolders()) {
            if (PatchablePaths.isTooDeep(folder) && scope.mayKeepBelow(folder)) {
                violations.add(folder, "is nested too deeply for a patch." + Violations.IF_OUTPUT);
            } else {
                dropped.addFolder(folder);
            }
        }
        found.emptyFolders().forEach(dropped::addEmptyFolder);

        edits.sort(Comparator.comparing(Change::path));
        new LostMoves(sandbox, given, scope, violations).remove(edits, dropped);
        new TreeRules(given, request.policy(), violations).removeOffenders(edits);
        return edits;
    }

    private boolean isKept(FileInfo file) {
        String path = file.path();
        if (tools.find(path).filter(entry -> !entry.isFolder()).isPresent() && !scope.namesExactly(path)) {
            dropped.addRewrittenTool(file);
            return false;
        }
        // A link in the place of one of the request's folders is never merely dropped.
        boolean replacesFolder = !isReadOnly()
                && file.type() != FileInfo.Type.FILE
                && !given.below(path).isEmpty();
        if (scope.keeps(path)) {
            return true;
        }
        if (replacesFolder) {
            violations.add(path, "was a folder, and is now a link or special file outside allowedPaths.");
        } else {
            dropped.addFile(file);
        }
        return false;
    }

    private boolean mayChange(String path, String verb) {
        if (isReadOnly()) {
            dropped.addDiscardedChange(path);
        } else if (!scope.allows(path)) {
            violations.add(path, "was " + verb + ", but is outside allowedPaths.");
        }
        return scope.allows(path);
    }

    private boolean isReadOnly() {
        return request.allowedPaths().isEmpty();
    }

    private Patch patchOf(List<Change> edits) throws IOException {
        List<String> warnings = new ArrayList<>(dropped.warnings());
        if (isReadOnly()) {
            // Its answer is the result, so nothing in its workspace can fail it.
            violations.message().ifPresent(warnings::add);
            return Patch.empty(warnings);
        }
        int maxBytes = request.policy().maxChangedBytes();
        Optional<GitPatch> patch = GitPatch.of(given, request.repository(), edits, maxBytes);
        stopIfInterrupted();
        if (patch.isEmpty()) {
            // A part of the patch might not apply, as when a folder takes a deleted file's name.
            violations.add("The patch is larger than " + Texts.number(maxBytes) + " bytes. Raise maxChangedBytes, or"
                    + " make the task smaller.");
            return new Patch(
                    List.of(), Changes.NONE, "", dropped.names(), warnings, violations.message(), violations.paths());
        }
        return new Patch(
                List.copyOf(edits),
                patch.get().changes(),
                patch.get().text(),
                dropped.names(),
                warnings,
                violations.message(),
                violations.paths());
    }
}
