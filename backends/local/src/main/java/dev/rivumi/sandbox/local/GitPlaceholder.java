package dev.rivumi.sandbox.local;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.rivumi.sandbox.Mount;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * An empty {@code .git} in a writable workspace that has none, to mount over so that no command can plant one. Git
 * ignores it. Removing it would unmount it in every sandbox, so each leaves a claim inside and the last removes it.
 */
final class GitPlaceholder {
    private static final String PREFIX = "rivumi-";
    private static final int ATTEMPTS = 10;

    private GitPlaceholder() {}

    /** Returns where a sandbox's claim goes, should the workspace need one. */
    static Path claimPath(Mount workspace, String marker) throws IOException {
        return workspace.source().toRealPath().resolve(".git").resolve(PREFIX + marker);
    }

    /** Makes sure that the workspace has a {@code .git} that will stay until {@link #release}. */
    static void claim(Mount workspace, Path claim) throws IOException {
        Path git = requireNonNull(claim.getParent());
        if (Files.isSymbolicLink(git)) {
            throw BindMount.refusal(
                    workspace, "its .git is a link, which cannot be kept read-only. Use a 'gitdir:' file");
        }
        for (int attempt = 1; ; attempt++) {
            try {
                if (create(git) || isPlaceholder(git)) {
                    Files.createFile(claim);
                }
                return;
            } catch (NoSuchFileException lastClaimJustLeft) {
                if (attempt == ATTEMPTS) {
                    throw lastClaimJustLeft;
                }
            }
        }
    }

    static void release(Path claim) throws IOException {
        if (!Files.exists(claim, NOFOLLOW_LINKS)) {
            return;
        }
        Files.deleteIfExists(claim);
        try {
            Files.deleteIfExists(requireNonNull(claim.getParent()));
        } catch (DirectoryNotEmptyException ignored) {
            // Another sandbox needs it, or its owner has made it a repository since.
        }
    }

    private static boolean create(Path git) throws IOException {
        try {
            Files.createDirectory(git);
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        }
    }

    private static boolean isPlaceholder(Path git) throws IOException {
        if (Files.isRegularFile(git, NOFOLLOW_LINKS)) {
            return false;
        }
        try (Stream<Path> entries = Files.list(git)) {
            return entries.allMatch(entry -> entry.getFileName().toString().startsWith(PREFIX));
        }
    }
}
