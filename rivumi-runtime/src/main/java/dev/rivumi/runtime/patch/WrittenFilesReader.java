package dev.rivumi.runtime.patch;

import static dev.rivumi.core.internal.Texts.number;

import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Change;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RunRequest;
import dev.rivumi.runtime.trees.ListedFiles;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads what the agent wrote where it may write, and holds each file to the policy. */
final class WrittenFilesReader {
    private static final String ONLY_TEXT = " This host's policy lets a patch change only text (UTF-8 without NUL).";

    private final Tree given;
    private final RequestPolicy policy;
    private final DroppedFiles dropped;
    private final Violations violations;
    private final PatchCollector.Screen screen;
    private final List<Change> edits = new ArrayList<>();
    private long bytesToRead;
    private long changedBytes;

    WrittenFilesReader(RunRequest request, DroppedFiles dropped, Violations violations, PatchCollector.Screen screen) {
        this.given = request.tree();
        this.policy = request.policy();
        this.dropped = dropped;
        this.violations = violations;
        this.screen = screen;
    }

    List<Change> read(Sandbox sandbox, List<FileInfo> written) throws IOException {
        List<FileInfo> files = new ArrayList<>();
        for (FileInfo found : written) {
            Optional<String> problem = PathRules.problem(found.path());
            if (problem.isPresent()) {
                violations.add("The new path " + Texts.quote(found.path()) + " " + problem.get() + ".");
            } else if (found.type() == FileInfo.Type.SPECIAL) {
                violations.add(found.path(), "is a FIFO, socket or device, which a patch cannot hold.");
            } else if (found.type() == FileInfo.Type.LINK) {
                addLink(Entry.link(found.path(), found.linkTarget().orElseThrow()));
            } else if (hasRoomFor(found)) {
                files.add(found);
            }
        }
        try (Spool spool = new Spool()) {
            ListedFiles.copy(
                    sandbox,
                    Sandbox.WORKSPACE,
                    files,
                    spool,
                    (found, content) -> addFile(found, Entry.file(found.path(), found.executable(), content)));
        }
        return edits;
    }

    /** Under a text-only policy more may be read than kept, since binaries are then dropped. */
    private boolean hasRoomFor(FileInfo file) {
        long most = Math.max(policy.maxChangedBytes(), policy.textOnly() ? policy.maxTotalBytes() : 0);
        if (file.size() > policy.maxFileBytes()) {
            violations.add(
                    file.path(), "is larger than " + number(policy.maxFileBytes()) + " bytes." + Violations.IF_OUTPUT);
            return false;
        }
        if (bytesToRead + file.size() > most) {
            refuseAsTooMuch(file.path());
            return false;
        }
        bytesToRead += file.size();
        return true;
    }

    private void addLink(Entry link) throws IOException {
        if (policy.textOnly()) {
            violations.add(link.path(), "is a new link." + ONLY_TEXT);
        } else {
            keep(link);
        }
    }

    private void addFile(FileInfo found, Entry file) throws IOException {
        if (policy.textOnly() && !file.isText()) {
            if (given.find(file.path()).isPresent()) {
                violations.add(file.path(), "is no longer text." + ONLY_TEXT);
            } else {
                dropped.addBinary(found);
            }
        } else if (changedBytes + file.size() > policy.maxChangedBytes()) {
            refuseAsTooMuch(file.path());
        } else {
            keep(file);
        }
    }

    private void keep(Entry after) throws IOException {
        Optional<String> objection = screen.objection(after);
        if (objection.isPresent()) {
            violations.add(after.path(), objection.get());
        } else {
            changedBytes += after.size();
            edits.add(new Change(given.find(after.path()).orElse(null), after));
        }
    }

    private void refuseAsTooMuch(String path) {
        violations.add(
                path,
                "takes the changed files past " + number(policy.maxChangedBytes()) + " bytes." + Violations.IF_OUTPUT
                        + " Otherwise raise maxChangedBytes.");
    }
}
