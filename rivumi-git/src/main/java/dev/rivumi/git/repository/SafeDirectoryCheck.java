package dev.rivumi.git.repository;

import dev.rivumi.core.internal.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;

/** Anyone can plant a repository in a shared parent such as /tmp, and have it track the secrets that a project ignores. */
final class SafeDirectoryCheck {
    private SafeDirectoryCheck() {}

    /** Accepts a repository above the folder only from the folder's owner, this user or root, or if git trusts it. */
    static void requireTrusted(Path top, Path folder, GitEnvironment environment) throws IOException {
        if (top.equals(folder)) {
            return;
        }
        Path dotGit = top.resolve(".git");
        UserPrincipal owner =
                Files.getOwner(Files.exists(dotGit) ? dotGit : top.resolve("HEAD"), LinkOption.NOFOLLOW_LINKS);
        if (owner.equals(Files.getOwner(folder))
                || owner.getName().equals(System.getProperty("user.name"))
                || owner.getName().equals("root")
                || isListedAsSafe(top, environment)) {
            return;
        }
        throw new IOException("it lies in the repository " + Texts.quote(top.toString())
                + ", which belongs to another user; if you trust that, add it to git's global safe.directory");
    }

    private static boolean isListedAsSafe(Path top, GitEnvironment environment) throws IOException {
        boolean safe = false;
        for (String listed : GitConfiguration.read(environment, null).getStringList("safe", null, "directory")) {
            // An empty value clears the list.
            safe = listed != null && !listed.isEmpty() && (safe || covers(listed, top, environment));
        }
        return safe;
    }

    private static boolean covers(String listed, Path top, GitEnvironment environment) throws IOException {
        if (!listed.startsWith("/") && !listed.startsWith("~")) {
            return listed.equals("*");
        }
        return listed.endsWith("/*")
                ? top.startsWith(environment.locate(top, listed.substring(0, listed.length() - 1)))
                : top.equals(environment.locate(top, listed));
    }
}
