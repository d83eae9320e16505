package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A mount that has been checked against this host. */
record BindMount(Path source, String target, boolean writable, Access access) {
    private static final List<String> RESERVED = List.of("/proc", "/dev", "/.rivumi", Sandbox.SECRETS);
    private static final List<String> NEVER_COVERED = List.of("/tmp", Sandbox.HOME, Sandbox.SECRETS);

    /** How the sandbox's user gets at the source. Only under a root JVM is that another user than the JVM's. */
    enum Access {
        DIRECT,
        /** It may read the source, but not pass a folder above it. */
        SHARED,
        /** It stands in for the source's owner, where the file system allows. */
        LENT,
        /** It must stand in for the owner, so that what it writes is the owner's. */
        LENT_WRITABLE
    }

    /**
     * Checks a spec's mounts, and returns them outermost first.
     *
     * @param trusted what a sandbox must never be able to change
     */
    static List<BindMount> resolve(List<Mount> mounts, boolean root, List<Path> trusted) throws IOException {
        List<BindMount> binds = new ArrayList<>();
        for (Mount mount : mounts) {
            Path target = Path.of(mount.target());
            if (RESERVED.stream().anyMatch(target::startsWith)
                    || NEVER_COVERED.stream().anyMatch(own -> Path.of(own).startsWith(target))) {
                throw refusal(mount, "the sandbox needs that place for itself. Choose another target");
            }
            if (!Files.exists(mount.source())) {
                throw refusal(mount, "it does not exist on this host");
            }
            Path source = mount.source().toRealPath();
            boolean workspace = mount.target().equals(Sandbox.WORKSPACE);
            if (workspace && !Files.isDirectory(source)) {
                throw refusal(mount, "a workspace must be a folder");
            }
            if (!workspace
                    && target.startsWith(Sandbox.WORKSPACE)
                    && mounts.stream().anyMatch(other -> other.target().equals(Sandbox.WORKSPACE))) {
                throw refusal(mount, "its mount point would be made in the host's folder. Mount it elsewhere");
            }
            for (Path path : mount.isWritable() ? trusted : List.<Path>of()) {
                if (path.startsWith(source)) {
                    throw refusal(mount, "it holds " + path + ", which starts sandboxes. Choose a narrower folder");
                }
            }
            Access access = root ? access(source, mount.isWritable(), workspace) : Access.DIRECT;
            binds.add(new BindMount(source, mount.target(), mount.isWritable(), access));
            if (mount.isWritable()) {
                // A mount point cannot be renamed or removed.
                binds.add(new BindMount(
                        source.resolve(".git"), Sandbox.WORKSPACE + "/.git", false, root ? Access.LENT : access));
            }
        }
        binds.sort(Comparator.comparing(BindMount::target));
        return binds;
    }

    /** Returns the mount of a layer's folder, which the launcher must cover with an overlay first. */
    static BindMount ofLayer(Path folder, String target, boolean root) throws IOException {
        return new BindMount(folder.toRealPath(), target, true, root ? Access.SHARED : Access.DIRECT);
    }

    /** Returns the mount of one of the system's folders. */
    static BindMount ofSystem(Path source, Path target) {
        return new BindMount(source, target.toString(), false, Access.DIRECT);
    }

    /** Returns whether every user may pass all the folders above a path. */
    static boolean isOpenToOthers(Path path) throws IOException {
        for (Path folder = path.getParent(); folder != null; folder = folder.getParent()) {
            if (!allowsOthers(folder, 0001)) {
                return false;
            }
        }
        return true;
    }

    /** Returns whether the sandbox of a root JVM may enter a folder in this mount. */
    boolean letsAnotherUserEnter(Path folder) throws IOException {
        boolean lent = access == Access.LENT || access == Access.LENT_WRITABLE;
        return allowsOthers(folder, 0001) || (lent && Files.getOwner(folder).equals(Files.getOwner(source)));
    }

    static SandboxException refusal(Mount mount, String why) {
        return new SandboxException(SandboxException.Kind.UNSUPPORTED, "Cannot mount " + mount + ": " + why + ".");
    }

    private static Access access(Path source, boolean writable, boolean workspace) throws IOException {
        if (writable) {
            return Access.LENT_WRITABLE;
        }
        // Git refuses a repository that belongs to someone else.
        if (workspace || !allowsOthers(source, Files.isDirectory(source) ? 0005 : 0004)) {
            return Access.LENT;
        }
        // The launcher covers /dev/shm whenever anything is shared.
        return !isOpenToOthers(source) || source.startsWith("/dev/shm") ? Access.SHARED : Access.DIRECT;
    }

    private static boolean allowsOthers(Path path, int bits) throws IOException {
        return ((int) Files.getAttribute(path, "unix:mode") & bits) == bits;
    }
}
