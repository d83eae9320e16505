package dev.rivumi.runtime;

import dev.rivumi.runtime.python.PythonProcess;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs Python in a sandbox cell by cell, as a notebook does, and keeps its variables between cells. It needs only {@code
 * python3}, version 3.8 or later. Thread-safe: cells run one at a time.
 *
 * <p>A cell returns at most 64 KiB of text, as many characters each of value and error, and 8 images of 8 MiB in all.
 */
public final class PythonSession implements AutoCloseable {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(2);

    private final Sandbox sandbox;
    private final Object oneAtATime = new Object();
    private @Nullable PythonProcess interpreter;
    private boolean closed;

    private PythonSession(Sandbox sandbox) {
        this.sandbox = Objects.requireNonNull(sandbox, "sandbox");
    }

    /** Returns a session whose interpreter starts in the workspace with the first cell. */
    public static PythonSession in(Sandbox sandbox) {
        return new PythonSession(sandbox);
    }

    /** Runs a cell for at most two minutes, as {@link #run(String, Duration)} does. */
    public PythonResult run(String code) {
        return run(code, DEFAULT_TIMEOUT);
    }

    /**
     * Runs a cell. When its time is up it is interrupted, and the session goes on. One that ignores that for five seconds
     * is killed with its interpreter. Errors in the code, and a missing {@code python3}, are results.
     *
     * @throws SandboxException if the sandbox fails, or the calling thread is interrupted, which interrupts the cell
     * @throws IllegalStateException if the session is closed
     */
    public PythonResult run(String code, Duration timeout) {
        Objects.requireNonNull(code, "code");
        if (timeout.isNegative() || timeout.isZero()) {
            throw new IllegalArgumentException("A timeout must be positive, not " + timeout + ".");
        }
        synchronized (oneAtATime) {
            return interpreter().run(code, timeout);
        }
    }

    /** Kills the interpreter, also in the middle of a cell. The sandbox stays open. */
    @Override
    public synchronized void close() {
        closed = true;
        if (interpreter != null) {
            interpreter.kill();
        }
    }

    private synchronized PythonProcess interpreter() {
        if (closed) {
            throw new IllegalStateException("This Python session is closed. Make another.");
        }
        if (interpreter == null || interpreter.isSpent()) {
            interpreter = new PythonProcess(sandbox);
        }
        return interpreter;
    }
}
