package dev.rivumi.sandbox;

import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * A command that {@link Sandbox#start} left running. It never waits for its output to be read. Thread-safe.
 *
 * <p>Once it has ended, {@link #interrupt}, {@link #resize} and {@link #kill} do nothing.
 */
public interface RunningCommand extends AutoCloseable {
    /**
     * Returns its standard input, which is not buffered. A write waits while the command is not reading, and throws once
     * the command has ended or closed its input. Closing it ends the input. It is closed already if the {@link Command}
     * had input of its own.
     */
    OutputStream stdin();

    /**
     * Takes the standard output that has come since the last call. If there is none, it waits up to {@code wait} for
     * some, or for the end. Unread output past the command's cap loses its middle, and says so; a {@linkplain
     * Command#withListener listener} loses nothing.
     */
    Output readStdout(Duration wait);

    /** Takes standard error, as {@link #readStdout} does. Under a terminal there is none. */
    Output readStderr(Duration wait);

    /** Sends SIGINT as Ctrl-C would: to the command's process group, or to the job in its terminal's foreground. */
    void interrupt();

    /**
     * Changes the size of its terminal.
     *
     * @throws IllegalStateException if it has no terminal
     */
    void resize(int columns, int rows);

    /** Kills it and all that it started, and returns once they are gone. */
    void kill();

    /**
     * Returns its result, which comes when all that it started is gone. It fails as {@link Sandbox#run} would throw.
     * Cancelling the future leaves the command alone.
     */
    CompletableFuture<CommandResult> result();

    /** Kills it, if it is still running. */
    @Override
    default void close() {
        kill();
    }
}
