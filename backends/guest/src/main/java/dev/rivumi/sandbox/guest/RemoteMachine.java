package dev.rivumi.sandbox.guest;

import java.io.IOException;

/**
 * A Linux machine that can only be asked to run a script, take a file and give a file. {@link
 * GuestConnector#connect(RemoteMachine)} makes a sandbox of it. Two threads make these calls at once. Each call must
 * bound its own wait, and must end when the machine is destroyed. One that fails ends the sandbox.
 *
 * @param exec runs a script
 * @param upload writes a file
 * @param download reads a file
 */
public record RemoteMachine(Exec exec, Upload upload, Download download) {
    /** Runs a script. */
    @FunctionalInterface
    public interface Exec {
        /**
         * Runs one line with {@code sh -c}, which may take 20 seconds, and returns its standard output whatever its exit
         * status. A process that it starts in a new session must live on. Neither the line nor its output is secret.
         */
        String run(String script) throws IOException;
    }

    /** Writes a file. */
    @FunctionalInterface
    public interface Upload {
        /** Writes a new file that scripts can read, in a folder that exists. Never log the content. */
        void write(String path, byte[] content) throws IOException;
    }

    /** Reads a file. */
    @FunctionalInterface
    public interface Download {
        /** Returns a file of at most 4 MiB that a script has written. Never log the content. */
        byte[] read(String path) throws IOException;
    }
}
