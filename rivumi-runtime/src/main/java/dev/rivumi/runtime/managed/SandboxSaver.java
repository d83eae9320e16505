package dev.rivumi.runtime.managed;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.keys.KeyHold;
import dev.rivumi.runtime.keys.SandboxKeys;
import dev.rivumi.runtime.sql.DatabaseException;
import dev.rivumi.runtime.tools.EgressSettings;
import dev.rivumi.runtime.trees.ChangedFiles;
import dev.rivumi.runtime.trees.FileStamp;
import dev.rivumi.runtime.trees.StartingFiles;
import dev.rivumi.runtime.trees.TreeReader;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Saves one sandbox's workspace and home folder under its key, reading only what has changed since the last time. The
 * tree's paths are the absolute ones without their first slash. Not thread-safe.
 */
final class SandboxSaver {
    private static final String WORKSPACE = Sandbox.WORKSPACE.substring(1);
    private static final String HOME = Sandbox.HOME.substring(1);

    /** A running process can move a folder away in the middle of a save. */
    private static final int TRIES = 3;

    private final Sandbox sandbox;
    private final Environment environment;
    private final SandboxKeys keys;
    private final KeyHold hold;
    private final long maxBytes;
    private final BooleanSupplier copiesOnWrite;
    private Tree saved = Tree.EMPTY;
    private Map<String, FileStamp> stamps = Map.of();

    SandboxSaver(
            Sandbox sandbox,
            Environment environment,
            SandboxKeys keys,
            KeyHold hold,
            long maxBytes,
            BooleanSupplier copiesOnWrite) {
        this.sandbox = sandbox;
        this.environment = environment;
        this.keys = keys;
        this.hold = hold;
        this.maxBytes = maxBytes;
        this.copiesOnWrite = copiesOnWrite;
    }

    /** Returns the part of a saved tree that fits beside what the environment now supplies. */
    static StartingFiles layoutOf(Tree saved, Environment environment) {
        Tree free = saved.filter(entry -> !EgressSettings.isSupplied(environment, "/" + entry.path()));
        Tree home = free.subtree(HOME);
        return new StartingFiles(
                free.subtree(WORKSPACE), environment.egress().isEmpty() ? home : EgressSettings.makeRoomIn(home));
    }

    /** Notes that the sandbox has just been given these files, and that nothing has run in it. */
    void startFrom(Tree restored) {
        saved = restored.filter(entry -> !EgressSettings.isSupplied(environment, "/" + entry.path()));
        stamps = FileStamp.ofAll(
                sandbox,
                saved.entries().stream()
                        .filter(Entry::isFile)
                        .map(file -> "/" + file.path())
                        .toList());
    }

    void save() {
        for (int tries = 1; ; tries++) {
            try (Spool spool = Spool.untilClosed()) {
                ChangedFiles files = new ChangedFiles(sandbox, spool, saved, stamps, maxBytes);
                Tree tree = read(files);
                requireRoomToResume(tree);
                store(tree);
                stamps = files.stamps();
                return;
            } catch (SandboxException e) {
                if (e.kind() == Kind.LIMIT_EXCEEDED) {
                    throw notSaved(e.kind(), e.getMessage() + " Remove files from the sandbox.", e);
                }
                if (tries == TRIES || (e.kind() != Kind.NOT_FOUND && e.kind() != Kind.BAD_PATH)) {
                    throw notSaved(e.kind(), e.getMessage(), e);
                }
            }
        }
    }

    private Tree read(ChangedFiles files) {
        try {
            TreeReader reader =
                    new TreeReader(sandbox, files, path -> EgressSettings.isSupplied(environment, path), maxBytes);
            return reader.read(Sandbox.WORKSPACE)
                    .under(WORKSPACE)
                    .plus(reader.read(Sandbox.HOME).under(HOME));
        } catch (SandboxException e) {
            throw e.kind() == Kind.LIMIT_EXCEEDED
                    ? new SandboxException(
                            e.kind(),
                            e.getMessage() + " The bound, maxSavedSandboxBytes, is " + Texts.number(maxBytes) + ".",
                            e)
                    : e;
        }
    }

    /** Sparse files and hard links come back at their full size, and a copy that cannot come back is no save. */
    private void requireRoomToResume(Tree tree) {
        long disk = environment.sandbox().diskBytes();
        for (String folder : List.of(WORKSPACE, HOME)) {
            if (tree.below(folder).stream().mapToLong(Entry::size).sum() > disk
                    && sandbox.protections().contains(Protection.DISK_LIMIT)
                    && !copiesOnWrite.getAsBoolean()) {
                throw new SandboxException(
                        Kind.LIMIT_EXCEEDED,
                        "At their full size, the files in /" + folder + " would not fit a new sandbox's disk of "
                                + Texts.number(disk) + " bytes.");
            }
        }
    }

    private void store(Tree tree) {
        // A save that fails may have been committed, and then the store need not keep the earlier files.
        stamps = Map.of();
        try {
            saved = keys.save(hold, tree).orElseThrow(() -> new SandboxException(Kind.GONE, KeyedSandbox.STALE));
        } catch (RequestRefusedException full) {
            throw new SandboxException(Kind.LIMIT_EXCEEDED, String.valueOf(full.getMessage()), full);
        } catch (DatabaseException e) {
            throw new SandboxException(Kind.UNAVAILABLE, String.valueOf(e.getMessage()), e);
        }
    }

    private static SandboxException notSaved(Kind kind, @Nullable String why, Throwable cause) {
        return new SandboxException(kind, "The sandbox was not saved. " + why, cause);
    }
}
