package dev.rivumi.runtime.patch;

import static dev.rivumi.core.internal.Texts.number;

import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RunRequest;
import dev.rivumi.request.SourceFile;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compares a sandbox's workspace with the request's files, reading only what could be in the patch or fail the run. */
final class Workspace {
    private static final int MAX_NEW_ENTRIES = 50_000;
    private static final String ONLY_TEXT = " A patch can change only text files (UTF-8 without NUL).";
    private static final String IF_OUTPUT = " If it is build output, add it to .gitignore.";

    private final RunRequest request;
    private final RequestPolicy policy;
    private final Sandbox sandbox;
    private final Scope scope;
    private final PatchCollector.Screen screen;
    private final DroppedFiles dropped;
    private final Violations violations;
    private final Map<String, FileInfo> toRead = new LinkedHashMap<>();
    private final List<EditedFile> edits = new ArrayList<>();
    private final Set<String> entered = new HashSet<>();
    private String lastEntered = ".";
    private long bytesToRead;
    private long changedBytes;

    Workspace(
            RunRequest request,
            Sandbox sandbox,
            Scope scope,
            PatchCollector.Screen screen,
            DroppedFiles dropped,
            Violations violations) {
        this.request = request;
        this.policy = request.policy();
        this.sandbox = sandbox;
        this.scope = scope;
        this.screen = screen;
        this.dropped = dropped;
        this.violations = violations;
    }

    /** Returns the allowed edits, and reports the rest as dropped or as violations. */
    List<EditedFile> edits() {
        try {
            classify(list());
            if (!toRead.isEmpty()) {
                sandbox.read(toRead.keySet(), policy.maxFileBytes(), this::compare);
            }
        } catch (SandboxException e) {
            Violations.rethrowUnlessCausedByFiles(e);
            violations.add("The agent left the workspace in a state that cannot be collected. " + e.getMessage());
        }
        return edits;
    }

    private List<FileInfo> list() {
        int maxEntries = (int) Math.min(Integer.MAX_VALUE, givenEntries() + MAX_NEW_ENTRIES);
        try {
            return sandbox.walk(Sandbox.WORKSPACE, this::enter, maxEntries);
        } catch (SandboxException e) {
            if (e.kind() != SandboxException.Kind.LIMIT_EXCEEDED) {
                throw e;
            }
            throw new SandboxException(
                    e.kind(),
                    "It has more than " + number(MAX_NEW_ENTRIES) + " new entries; the last folder entered was "
                            + Texts.quote(lastEntered) + "." + IF_OUTPUT,
                    e);
        }
    }

    /** Counts the request's files and folders. The files are sorted, so those of one folder stand together. */
    private long givenEntries() {
        long count = request.files().size();
        String previous = "";
        for (SourceFile file : request.files()) {
            String path = file.path();
            for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
                count += previous.regionMatches(0, path, 0, slash + 1) ? 0 : 1;
            }
            previous = path;
        }
        return count;
    }

    private boolean enter(String folder) {
        PatchCollector.stopIfInterrupted();
        if (!scope.shouldEnter(folder)) {
            return false;
        }
        entered.add(folder);
        lastEntered = folder;
        return true;
    }

    private void classify(List<FileInfo> listing) {
        Set<String> present = new HashSet<>();
        List<FileInfo> sorted = new ArrayList<>(listing);
        sorted.sort(Comparator.comparing(FileInfo::path));
        for (FileInfo entry : sorted) {
            PatchCollector.stopIfInterrupted();
            SourceFile given = scope.given(entry.path());
            if (given != null && entry.type() != FileInfo.Type.FOLDER) {
                present.add(entry.path());
                classifyGiven(given, entry);
            } else if (!entered.contains(entry.path()) && !scope.isOurs(entry.path())) {
                classifyNew(entry);
            }
        }
        for (SourceFile given : request.files()) {
            if (!present.contains(given.path()) && mayChange(given, "deleted")) {
                edits.add(new EditedFile(given, null));
            }
        }
    }

    private void classifyGiven(SourceFile given, FileInfo entry) {
        boolean isFile = entry.type() == FileInfo.Type.FILE;
        if (given.linkTarget().isPresent()) {
            if (!entry.linkTarget().equals(given.linkTarget())) {
                violations.add(given.path(), "is a link, and was changed." + ONLY_TEXT);
            }
        } else if (!isFile) {
            violations.add(given.path(), "was replaced by " + describe(entry) + "." + ONLY_TEXT);
        } else if (entry.size() == given.size()) {
            // Timestamps can be forged, so only the bytes can show that it is unchanged.
            toRead.put(entry.path(), entry);
        } else if (mayChange(given, "changed")) {
            readIfRoom(entry);
        }
    }

    private void classifyNew(FileInfo entry) {
        String path = entry.path();
        if (entry.type() == FileInfo.Type.FOLDER) {
            if (Scope.isTooDeep(path) && scope.mayKeepBelow(path)) {
                violations.add(path, "is nested too deeply for a patch." + IF_OUTPUT);
            } else {
                dropped.addFolder(path);
            }
            return;
        }
        boolean isFile = entry.type() == FileInfo.Type.FILE;
        if (!scope.keepsNew(path) && (isFile || !scope.hasGivenBelow(path))) {
            dropped.addFile(path);
            return;
        }
        Optional<String> problem = PathRules.problem(path);
        if (!isFile) {
            violations.add(path, "is " + describe(entry) + "." + ONLY_TEXT);
        } else if (problem.isPresent()) {
            violations.add("The new path " + Texts.quote(path) + " " + problem.get() + ".");
        } else {
            readIfRoom(entry);
        }
    }

    private void readIfRoom(FileInfo entry) {
        long mostInAll = Math.max(policy.maxTotalBytes(), policy.maxChangedBytes());
        if (entry.size() > policy.maxFileBytes()) {
            violations.add(entry.path(), "is larger than " + number(policy.maxFileBytes()) + " bytes." + IF_OUTPUT);
        } else if (bytesToRead + entry.size() > mostInAll) {
            violations.add(entry.path(), "takes the new files past " + number(mostInAll) + " bytes." + IF_OUTPUT);
        } else {
            bytesToRead += entry.size();
            toRead.put(entry.path(), entry);
        }
    }

    private void compare(String path, byte[] bytes) {
        FileInfo entry = Objects.requireNonNull(toRead.get(path), "The backend read a file that was not asked for.");
        if (bytes.length != entry.size()) {
            throw new SandboxException(
                    SandboxException.Kind.BAD_PATH, Texts.quote(path) + " changed while it was being read.");
        }
        SourceFile given = scope.given(path);
        if (given != null) {
            boolean same =
                    given.executable() == entry.executable() && given.content().equals(ByteBuffer.wrap(bytes));
            if (same || !mayChange(given, "changed")) {
                return;
            }
        }
        if (!Texts.isText(ByteBuffer.wrap(bytes))) {
            if (given == null) {
                dropped.addFile(path);
            } else {
                violations.add(path, "is no longer text." + ONLY_TEXT);
            }
        } else if (changedBytes + bytes.length > policy.maxChangedBytes()) {
            violations.add(path, "takes the changed files past " + number(policy.maxChangedBytes()) + " bytes.");
        } else {
            screen.objection(path, bytes)
                    .ifPresentOrElse(objection -> violations.add(path, objection), () -> keep(given, entry, bytes));
        }
    }

    private void keep(@Nullable SourceFile given, FileInfo entry, byte[] bytes) {
        changedBytes += bytes.length;
        edits.add(new EditedFile(given, SourceFile.binary(entry.path(), bytes).withExecutable(entry.executable())));
    }

    private boolean mayChange(SourceFile given, String verb) {
        if (!request.allowedPaths().allows(given.path())) {
            violations.add(given.path(), "was " + verb + ", but is outside allowedPaths.");
            return false;
        }
        if (!given.isText()) {
            violations.add(given.path(), "was " + verb + ", but is not a text file." + ONLY_TEXT);
            return false;
        }
        return true;
    }

    private static String describe(FileInfo entry) {
        return entry.type() == FileInfo.Type.LINK ? "a new link" : "a FIFO, socket or device";
    }
}
