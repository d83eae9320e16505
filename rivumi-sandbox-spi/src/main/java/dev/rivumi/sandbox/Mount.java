package dev.rivumi.sandbox;

import dev.rivumi.sandbox.internal.SandboxTexts;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * A file or folder of the host that a sandbox sees. A backend that cannot mount refuses it. A mounted tool's {@code bin}
 * comes first on the {@code PATH}, unless the spec sets that variable. Immutable.
 */
public final class Mount {
    private final Path source;
    private final String target;
    private final boolean writable;

    private Mount(Path source, String target, boolean writable) {
        if (!SandboxTexts.requireExact(target, "A mount's target").startsWith("/")
                || Arrays.stream(target.substring(1).split("/", -1))
                        .anyMatch(name -> name.isEmpty() || name.equals(".") || name.equals(".."))) {
            throw new IllegalArgumentException(
                    "Cannot mount at '" + target + "'. Give a plain absolute path below the root, such as /opt/tool.");
        }
        this.source = source.toAbsolutePath().normalize();
        this.target = target;
        this.writable = writable;
    }

    /** Returns a read-only mount at the same path as on the host. */
    public static Mount readOnly(Path source) {
        return readOnly(source, source.toAbsolutePath().normalize().toString());
    }

    /** Returns a read-only mount at {@code target}, which may be {@link Sandbox#WORKSPACE}. */
    public static Mount readOnly(Path source, String target) {
        return new Mount(source, target, false);
    }

    /**
     * Returns a mount that makes a folder of the host the workspace, writable except for its {@code .git}. The host may
     * later run whatever is written there: build scripts, hooks, editor settings.
     */
    public static Mount writableWorkspace(Path source) {
        return new Mount(source, Sandbox.WORKSPACE, true);
    }

    /** Returns its absolute path on the host. */
    public Path source() {
        return source;
    }

    /** Returns its absolute path in the sandbox. */
    public String target() {
        return target;
    }

    /** Returns whether commands may change it. */
    public boolean isWritable() {
        return writable;
    }

    @Override
    public String toString() {
        return source + " at " + target + (writable ? " (writable)" : " (read-only)");
    }
}
