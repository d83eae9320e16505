package dev.rivumi.runtime;

import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.runtime.trees.Programs;
import dev.rivumi.runtime.trees.TreeReader;
import dev.rivumi.runtime.trees.TreeWriter;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.io.UncheckedIOException;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;

/**
 * A copy of a sandbox's workspace, to roll back to or to start other sandboxes from, on any backend. It holds files,
 * links, folders and their modes, in a temporary file of the host, until it is closed. Thread-safe.
 *
 * <p>A snapshot is for rollback and is not a security boundary. It holds whatever sandboxed code wrote, secrets
 * included, and a rollback leaves all that is outside the workspace as it is.
 */
public final class Snapshot implements AutoCloseable {
    private static final long DEFAULT_MAX_BYTES = 4L << 30;

    private final Spool spool;
    private final Tree files;
    private final ReadWriteLock inUse = new ReentrantReadWriteLock();
    private boolean closed;

    private Snapshot(Spool spool, Tree files) {
        this.spool = spool;
        this.files = files;
    }

    /** Copies a workspace of up to 4 GiB, as {@link #of(Sandbox, long)} does. */
    public static Snapshot of(Sandbox sandbox) {
        return of(sandbox, DEFAULT_MAX_BYTES);
    }

    /**
     * Copies a workspace. Let the sandbox's commands finish first.
     *
     * @throws SandboxException {@code LIMIT_EXCEEDED} if the copy would be larger than {@code maxBytes}, {@code
     *     BAD_PATH} if a name is not UTF-8 or a file changes its length meanwhile
     * @throws UncheckedIOException if the host's temporary folder cannot take it
     */
    public static Snapshot of(Sandbox sandbox, long maxBytes) {
        if (maxBytes <= 0) {
            throw new IllegalArgumentException("maxBytes must be positive, not " + maxBytes + ".");
        }
        Spool spool = Spool.untilClosed();
        try {
            return new Snapshot(spool, new TreeReader(sandbox, spool, path -> false, maxBytes).read(Sandbox.WORKSPACE));
        } catch (RuntimeException e) {
            spool.close();
            throw e;
        }
    }

    /**
     * Kills a sandbox's processes and replaces its whole workspace with this copy. After a failure the workspace may be
     * incomplete, and the call can be repeated.
     *
     * @throws SandboxException {@code BAD_PATH}, with no file changed, if the workspace is a folder of the host
     * @throws IllegalStateException if this snapshot is closed
     */
    public void restore(Sandbox sandbox) {
        inUse.readLock().lock();
        try {
            if (closed) {
                throw new IllegalStateException("The snapshot is closed. Keep it open for as long as it is needed.");
            }
            sandbox.killAll();
            Programs.emptyWorkspace(sandbox);
            TreeWriter.write(files, sandbox, Sandbox.WORKSPACE);
        } finally {
            inUse.readLock().unlock();
        }
    }

    /**
     * Opens a sandbox, as with {@code rivumi::openSandbox}, and {@linkplain #restore restores} this copy in it. If that
     * fails, the sandbox is closed.
     */
    public Sandbox start(Supplier<? extends Sandbox> opener) {
        Sandbox sandbox = opener.get();
        try {
            restore(sandbox);
            return sandbox;
        } catch (RuntimeException e) {
            try (sandbox) {
                throw e;
            }
        }
    }

    /** Waits for restores in progress, and frees the disk space. Idempotent. */
    @Override
    public void close() {
        inUse.writeLock().lock();
        try {
            closed = true;
            spool.close();
        } finally {
            inUse.writeLock().unlock();
        }
    }
}
