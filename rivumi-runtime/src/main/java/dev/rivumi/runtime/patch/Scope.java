package dev.rivumi.runtime.patch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.internal.PathPatterns;
import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.git.ignore.IgnoreRules;
import dev.rivumi.request.RunRequest;
import dev.rivumi.request.SourceFile;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Decides from names alone which parts of a workspace can belong in the patch. Not thread-safe. */
final class Scope {
    /** Tools' leavings. Names that are also used for sources, such as build and target, are left to .gitignore. */
    private static final String JUNK = """
            .git
            __pycache__/
            *.pyc
            .pytest_cache/
            .mypy_cache/
            .ruff_cache/
            .tox/
            .venv/
            *.egg-info/
            node_modules/
            .gradle/
            .DS_Store
            """;

    private record Folder(IgnoreRules rules, boolean ignored) {}

    private final PathPatterns allowed;
    private final Set<String> ours;
    private final NavigableMap<String, SourceFile> given = new TreeMap<>();
    private final IgnoreRules junk = IgnoreRules.none().with("", JUNK.getBytes(UTF_8));
    private final Map<String, Folder> folders = new HashMap<>();

    Scope(RunRequest request, Set<String> ours) {
        this.allowed = new PathPatterns(request.allowedPaths().patterns());
        this.ours = ours;
        request.files().forEach(file -> given.put(file.path(), file));
    }

    static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }

    /** Returns whether no file below the folder could have a valid path, so that entering it is pointless. */
    static boolean isTooDeep(String folder) {
        return folder.length() >= PathRules.MAX_PATH_BYTES
                || folder.chars().filter(c -> c == '/').count() + 1 >= PathRules.MAX_DEPTH;
    }

    @Nullable
    SourceFile given(String path) {
        return given.get(path);
    }

    boolean hasGivenBelow(String folder) {
        String next = given.ceilingKey(folder + "/");
        return next != null && next.startsWith(folder + "/");
    }

    /** Returns whether the host, not the agent, put this path or a folder above it there. */
    boolean isOurs(String path) {
        for (String at = path; !ours.isEmpty() && !at.isEmpty(); at = parent(at)) {
            if (ours.contains(at)) {
                return true;
            }
        }
        return false;
    }

    boolean shouldEnter(String folder) {
        return hasGivenBelow(folder) || (!isOurs(folder) && !isTooDeep(folder) && mayKeepBelow(folder));
    }

    boolean mayKeepBelow(String folder) {
        return allowed.namesFileBelow(folder)
                || (allowed.mayAllowBelow(folder) && !folder(folder).ignored());
    }

    boolean keepsNew(String path) {
        return allowed.allowsByName(path) || (allowed.allows(path) && !isIgnored(path, false));
    }

    private boolean isIgnored(String path, boolean isFolder) {
        Folder parent = folder(parent(path));
        return parent.ignored()
                || junk.ignores(path, isFolder)
                || parent.rules().ignores(path, isFolder);
    }

    /** The rules are the request's, so the agent cannot hide or reveal a file by editing a .gitignore. */
    private Folder folder(String path) {
        Folder known = folders.get(path);
        if (known == null) {
            IgnoreRules outer =
                    path.isEmpty() ? IgnoreRules.none() : folder(parent(path)).rules();
            SourceFile file = given.get(path.isEmpty() ? IgnoreRules.FILE_NAME : path + "/" + IgnoreRules.FILE_NAME);
            known = new Folder(
                    file == null ? outer : outer.with(path, Texts.toArray(file.content())),
                    !path.isEmpty() && isIgnored(path, true));
            folders.put(path, known);
        }
        return known;
    }
}
