package dev.rivumi.sandbox.guest;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;

/**
 * The guest: a static Linux program that runs a sandbox's commands, moves its files and tunnels its connections.
 *
 * <p>A backend puts {@link #binary} where sandboxed code cannot change it, starts {@link #serveCommand} as a user other
 * than root, and hands its standard input and output to a {@link #connector}. The sandbox must have {@code /proc} and
 * the writable folders {@link Sandbox#WORKSPACE}, {@link Sandbox#HOME}, {@link Sandbox#SECRETS} and {@code /tmp}.
 * Thread-safe.
 */
public final class Guest {
    private static final String BUILD_ID = new String(
            resource("build-id", "The guest was not compiled. Build rivumi-sandbox-guest with Maven."), US_ASCII);

    private Guest() {}

    /**
     * Returns the executable for an architecture: {@code x86_64} or {@code amd64}, {@code aarch64} or {@code arm64}.
     *
     * @throws SandboxException {@code UNSUPPORTED} for another architecture, {@code UNAVAILABLE} if this build lacks it
     */
    public static byte[] binary(String architecture) {
        String name = switch (architecture) {
            case "x86_64", "amd64" -> "x86_64";
            case "aarch64", "arm64" -> "aarch64";
            default ->
                throw new SandboxException(
                        SandboxException.Kind.UNSUPPORTED,
                        "The guest does not run on " + architecture + ". Use an x86-64 or arm64 machine.");
        };
        return resource(
                "guest-" + name,
                "This build of rivumi-sandbox-guest has no guest for " + name + ". Install the cross compiler (gcc-"
                        + name.replace('_', '-') + "-linux-gnu on Debian) and build it again.");
    }

    /** Returns the hash of the guest's sources. A connector refuses a guest that reports another. */
    public static String buildId() {
        return BUILD_ID;
    }

    /**
     * Returns the command line that supervises a sandbox. When its input ends, it kills every command and exits.
     *
     * @param guestPath the absolute path of the {@link #binary} in the sandbox
     */
    public static List<String> serveCommand(String guestPath) {
        return List.of(guestPath, "serve");
    }

    /**
     * Returns the command line for a container's main process, where {@link #serveCommand} is started later beside it.
     * It exits when that supervisor does, when none has come in five minutes, on SIGTERM, or after the lifetime.
     */
    public static List<String> holdCommand(String guestPath, Duration lifetime) {
        return List.of(guestPath, "hold", Long.toString(lifetime.toMillis()));
    }

    /**
     * Begins connecting to a guest.
     *
     * @param backend the backend's name, for messages
     * @param destroy ends the sandbox and returns once it is confirmed gone, or throws {@link SandboxException}. It is
     *     run when the sandbox is closed, fails to connect or is lost, never twice at once and never after it succeeded.
     */
    public static GuestConnector connector(String backend, SandboxSpec spec, Runnable destroy) {
        return new GuestConnector(backend, spec, destroy);
    }

    private static byte[] resource(String name, String ifMissing) {
        try (InputStream in = Guest.class.getResourceAsStream(name)) {
            if (in == null) {
                throw new SandboxException(SandboxException.Kind.UNAVAILABLE, ifMissing);
            }
            return in.readAllBytes();
        } catch (IOException e) {
            throw new SandboxException(SandboxException.Kind.UNAVAILABLE, "Cannot read the guest from its jar.", e);
        }
    }
}
