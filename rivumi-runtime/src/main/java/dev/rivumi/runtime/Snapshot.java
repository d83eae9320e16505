package dev.rivumi.runtime;

import dev.rivumi.core.tree.Spool;
import dev.rivumi.runtime.snapshots.SnapshotFolders;
import dev.rivumi.runtime.snapshots.SnapshotReader;
import dev.rivumi.runtime.snapshots.SnapshotWriter;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;

/**
 * A copy of a sandbox's workspace, and perhaps of its home folder, to roll back to or to start other sandboxes from, on
 * any backend. It holds files, links, folders and their modes, in a temporary file of the host, until it is closed.
 * Thread-safe.
 *
 * <p>A snapshot is for rollback and is not a security boundary. It holds whatever sandboxed code wrote, secrets
 * included, and a rollback leaves all that is outside its folders as it is.
 */
public final class Snapshot implements AutoCloseable {
    private static final long DEFAULT_MAX_BYTES = 4L << 30;

    private final Spool spool;
    private final SnapshotFolders folders;
    private final ReadWriteLock inUse = new ReentrantReadWriteLock();
    private boolean closed;

    private Snapshot(Spool spool, SnapshotFolders folders) {
        this.spool = spool;
        this.folders = folders;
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
        return copy(sandbox, false, maxBytes);
    }

    /** Copies a workspace and home folder of up to 4 GiB together, as {@link #withHome(Sandbox, long)} does. */
    public static Snapshot withHome(Sandbox sandbox) {
        return withHome(sandbox, DEFAULT_MAX_BYTES);
    }

    /**
     * Copies the home folder too, but for the tool settings that the runtime writes there. It fails as {@link
     * #of(Sandbox, long)} does.
     */
    public static Snapshot withHome(Sandbox sandbox, long maxBytes) {
        return copy(sandbox, true, maxBytes);
    }

    /** Reads a snapshot of up to 4 GiB, as {@link #readFrom(InputStream, long)} does. */
    public static Snapshot readFrom(InputStream in) throws IOException {
        return readFrom(in, DEFAULT_MAX_BYTES);
    }

    /**
     * Reads what {@link #writeTo} wrote, to the end of the stream, which the caller closes. All of it is checked here, so
     * the stream need not be trusted. That says nothing of who made it, or of what its files do.
     *
     * @throws IOException if the stream fails or is damaged, if its files are larger than {@code maxBytes}, or if it
     *     names anything but files, links and folders inside its own
     */
    public static Snapshot readFrom(InputStream in, long maxBytes) throws IOException {
        Arguments.atLeast("maxBytes", maxBytes, 1);
        Spool spool = Spool.untilClosed();
        try {
            return new Snapshot(spool, SnapshotReader.read(in, spool, maxBytes));
        } catch (IOException | RuntimeException e) {
            spool.close();
            throw e;
        }
    }

    /**
     * Writes this copy, uncompressed, and flushes the stream, which the caller closes.
     *
     * @throws IllegalStateException if this snapshot is closed
     */
    public void writeTo(OutputStream out) throws IOException {
        inUse.readLock().lock();
        try {
            SnapshotWriter.write(unlessClosed(), out);
        } finally {
            inUse.readLock().unlock();
        }
    }

    /**
     * Kills a sandbox's processes and replaces its whole workspace with this copy, and its home folder if that was
     * copied. After a failure they may be incomplete, and the call can be repeated.
     *
     * @throws SandboxException {@code BAD_PATH}, with no file changed, if one is a folder of the host or holds a mount
     * @throws IllegalStateException if this snapshot is closed
     */
    public void restore(Sandbox sandbox) {
        inUse.readLock().lock();
        try {
            unlessClosed().restore(sandbox);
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

    private SnapshotFolders unlessClosed() {
        if (closed) {
            throw new IllegalStateException("The snapshot is closed. Keep it open for as long as it is needed.");
        }
        return folders;
    }

    private static Snapshot copy(Sandbox sandbox, boolean withHome, long maxBytes) {
        Arguments.atLeast("maxBytes", maxBytes, 1);
        Spool spool = Spool.untilClosed();
        try {
            return new Snapshot(spool, SnapshotFolders.copy(sandbox, withHome, spool, maxBytes));
        } catch (RuntimeException e) {
            spool.close();
            throw e;
        }
    }
}
