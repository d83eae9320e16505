package dev.rivumi.agent.tool;

import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * What the tools work on, and all that differs between the agent's two placements. Paths are normalised and relative to
 * the workspace, which is itself the empty path. No file operation follows a link in any part of a path.
 */
public interface Workspace {
    /** Where the workspace is in the sandbox. */
    String ROOT = "/workspace";

    /** The longest path that the tools take or enter. */
    int MAX_PATH_CHARS = 1_024;

    /** What an entry is. */
    enum Type {
        FILE,
        FOLDER,
        LINK,
        SPECIAL
    }

    /** Something in a folder, with its path relative to the folder listed. */
    record Entry(String path, Type type, long size) {}

    /** A program that was left running. */
    interface BackgroundProcess {
        /** Waits for it to end and for all its output. Returns its exit status, or nothing if it is still running. */
        OptionalInt await(Duration wait) throws ToolException;

        /** Kills it and all that it started, and returns once they are gone. */
        void kill() throws ToolException;
    }

    /** Returns the folder that holds a path. */
    static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }

    /** Returns the last name of a path. */
    static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** Lists what is below a folder, entering the folders whose relative path {@code enter} accepts. */
    List<Entry> list(String folder, Predicate<String> enter, int maxEntries) throws ToolException;

    /** Reads regular files, in order. */
    void read(List<String> paths, int maxBytesEach, BiConsumer<String, byte[]> consumer) throws ToolException;

    /** Writes a regular file, creating its folders. A file that exists keeps its mode. */
    void write(String path, byte[] content) throws ToolException;

    /** Returns false if what is written at this allowed path would be left out of the patch. Ask before writing. */
    boolean keeps(String path);

    /**
     * Runs a program with no input, writes both of its streams to {@code output}, and kills whatever it leaves running.
     *
     * @return its exit status, or nothing if it was killed when its time was up
     */
    OptionalInt run(List<String> argv, Duration timeout, OutputStream output) throws ToolException;

    /** Starts a program as {@link #run} does, but without a time limit, and does not wait for it. */
    BackgroundProcess start(List<String> argv, OutputStream output) throws ToolException;

    /** Throws, with the reason, if the model may not run this. */
    default void approve(List<String> argv) throws ToolException {}
}
