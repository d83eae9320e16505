package dev.rivumi.sandbox;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * One live sandbox. Whatever comes out of it is untrusted.
 *
 * <p>Every method is thread-safe, blocks the calling thread and bounds its own waits. An interrupted call keeps the
 * thread's interrupt flag and fails with {@link SandboxException.Kind#INTERRUPTED}. Once the sandbox has ended, calls
 * fail with {@link SandboxException.Kind#GONE}, or {@link SandboxException.Kind#OUT_OF_MEMORY} if that is why.
 *
 * <p>A path is absolute, or relative to {@link #WORKSPACE}, and holds no {@code ..}. File operations follow no link
 * in any part of a path.
 */
public interface Sandbox extends AutoCloseable {
    /** The working folder of commands. */
    String WORKSPACE = "/workspace";

    /** The writable folder that {@code HOME} names. {@code /tmp} is writable too. */
    String HOME = "/home/sandbox";

    /** A small writable folder for credentials. It is held in memory, and what is written to it is never logged. */
    String SECRETS = "/run/rivumi";

    /** Takes the files of {@link #stream}. */
    @FunctionalInterface
    interface ContentConsumer {
        /** Takes one file. The stream is valid until this returns, and what is left unread is skipped. */
        void accept(String path, InputStream content) throws IOException;
    }

    /** Returns the id that its spec chose. Never blocks. */
    String id();

    /** Returns exactly the protections that are in force. Never blocks. */
    Set<Protection> protections();

    /** Returns the digest of the image that it runs, if it has one. Never blocks. */
    default Optional<String> imageDigest() {
        return Optional.empty();
    }

    /**
     * Returns the most exact name by which a spec can ask for its image again, such as {@code NAME@sha256:DIGEST}. A run
     * gives it to its later sandboxes, and fails if they get another digest all the same. Never blocks.
     */
    default Optional<String> exactImage() {
        return Optional.empty();
    }

    /**
     * Runs a command and waits for it. When it exits, times out or the caller is interrupted, every process that it
     * started is killed. Exiting non-zero and timing out are results, not exceptions. As in a shell, a program that is
     * missing exits 127 and one that cannot be executed 126, with the cause on standard error.
     */
    CommandResult run(Command command);

    /**
     * Starts a command and returns at once. Unless it was given a timeout, it may run for as long as the sandbox lives.
     *
     * @throws SandboxException {@code UNSUPPORTED} if the backend cannot
     */
    default RunningCommand start(Command command) {
        throw SandboxException.unsupported("leave a command running");
    }

    /**
     * Connects to a port on the sandbox's loopback, IPv4 or IPv6. Nothing is opened on the host; {@link PortForward} does
     * that.
     *
     * @throws SandboxException {@code NOT_FOUND} if nothing listens there, {@code UNSUPPORTED} unless {@link
     *     #canConnect()}, {@code LIMIT_EXCEEDED} if too many connections are open
     */
    default PortConnection connect(int port) {
        throw SandboxException.unsupported("connect to a port in a sandbox");
    }

    /** Connects as {@link #connect(int)} does, but gives a server that is starting up to {@code wait} to listen. */
    default PortConnection connect(int port, Duration wait) {
        long began = System.nanoTime();
        while (true) {
            try {
                return connect(port);
            } catch (SandboxException e) {
                if (e.kind() != SandboxException.Kind.NOT_FOUND
                        || Duration.ofNanos(System.nanoTime() - began).compareTo(wait) >= 0) {
                    throw e;
                }
                // An interrupt ends the pause, and then the next try.
                LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
            }
        }
    }

    /** Returns whether {@link #connect} works. Never blocks. */
    default boolean canConnect() {
        return false;
    }

    /**
     * Writes files and links, creating their folders and replacing what is there. The files are taken one at a time.
     *
     * @throws SandboxException {@code LIMIT_EXCEEDED} if the disk is full, {@code BAD_PATH} if a path cannot be written
     * @throws UncheckedIOException if a file's source fails or is not of the stated size. No short file is left.
     */
    void write(Iterable<SandboxFile> files);

    /**
     * Writes all that is left of a stream, however long, as a file of mode 0644. The caller closes the stream. It fails
     * as {@link #write(Iterable)} does, or with {@code UNSUPPORTED}.
     */
    default void write(String path, InputStream content) {
        throw SandboxException.unsupported("write a stream of unknown length");
    }

    /**
     * Opens a regular file as a stream, which the caller closes. It fails as {@link #read(Collection, int, BiConsumer)}
     * does, here or in a later read, or with {@code UNSUPPORTED}.
     */
    default InputStream open(String path, long maxBytes) {
        throw SandboxException.unsupported("open a file as a stream");
    }

    /**
     * Reads regular files and hands each, whole and in order, to {@code consumer} on the calling thread.
     *
     * @throws SandboxException naming the path: {@code LIMIT_EXCEEDED} if a file is longer than {@code maxBytesEach},
     *     {@code NOT_FOUND} if it is missing, {@code BAD_PATH} if it is not a regular file
     */
    void read(Collection<String> paths, int maxBytesEach, BiConsumer<String, byte[]> consumer);

    /** Reads one regular file, failing as {@link #read(Collection, int, BiConsumer)} does. */
    default byte[] read(String path, int maxBytes) {
        byte[][] content = new byte[1][];
        read(List.of(path), maxBytes, (ignored, bytes) -> content[0] = bytes);
        return content[0];
    }

    /**
     * Reads regular files as {@link #read(Collection, int, BiConsumer)} does, and hands each over as a stream. A backend
     * that overrides this never holds a file whole, so files may be of any size. The stream then throws {@link
     * SandboxException} if the file or the sandbox fails part of the way through.
     *
     * @throws UncheckedIOException if the consumer throws {@link IOException}
     */
    default void stream(Collection<String> paths, long maxBytesEach, ContentConsumer consumer) {
        if (maxBytesEach < 0) {
            throw new IllegalArgumentException("A cap on bytes must not be negative.");
        }
        read(paths, (int) Math.min(maxBytesEach, Integer.MAX_VALUE), (path, bytes) -> {
            try {
                consumer.accept(path, new ByteArrayInputStream(bytes));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /**
     * Lists what is below a folder, parents first, with paths relative to it. Every folder met is listed, and entered
     * only if {@code enter}, called on the calling thread, accepts its path.
     *
     * @throws SandboxException {@code LIMIT_EXCEEDED} if there are more than {@code maxEntries}, or their paths and
     *     link targets take more than 256 characters each and 16 million besides; {@code NOT_FOUND} if the folder is
     *     missing; {@code BAD_PATH} if it is not a folder
     */
    List<FileInfo> walk(String folder, Predicate<String> enter, int maxEntries);

    /**
     * Lists the workspace as {@link #walk} does, except that entries which the backend knows to be as their {@link
     * Layer} gave them are flagged {@link FileInfo#unchanged()}. Such a folder is neither entered nor offered to {@code
     * enter}. Call {@link #killAll()} first, since a running command could change what was just vouched for.
     */
    default List<FileInfo> walkChanges(Predicate<String> enter, int maxEntries) {
        return walk(WORKSPACE, enter, maxEntries);
    }

    /** Kills every process that commands started, and returns once they are gone. The sandbox stays usable. */
    void killAll();

    /**
     * Opens a port on the sandbox's loopback, and joins each connection to it to a new connection to {@code target}.
     * It stays open until the sandbox ends.
     *
     * @return the address as code in the sandbox sees it
     * @throws SandboxException {@code UNSUPPORTED} unless {@link #canTunnel()}
     */
    default InetSocketAddress tunnel(TunnelTarget target) {
        throw new SandboxException(
                SandboxException.Kind.UNSUPPORTED,
                "This backend cannot tunnel out of a sandbox. Run the agent beside the sandbox, or use another backend.");
    }

    /** Returns whether {@link #tunnel} works. Never blocks. */
    default boolean canTunnel() {
        return false;
    }

    /**
     * Returns where code in the sandbox finds the gateway that the operator has published, if the backend lets it reach
     * one. That is then the only place outside that it reaches without a tunnel. The URL ends in {@code /v1}. Never
     * blocks.
     */
    default Optional<URI> gatewayUrl() {
        return Optional.empty();
    }

    /** Destroys this sandbox, as {@link SandboxProvider#destroy} does. */
    @Override
    void close();
}
