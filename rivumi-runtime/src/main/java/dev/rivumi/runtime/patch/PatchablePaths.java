package dev.rivumi.runtime.patch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.internal.PathPatterns;
import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.ignore.IgnoreRules;
import dev.rivumi.git.ignore.RulesAbove;
import dev.rivumi.request.RunRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides from names alone which new files can belong in a request's patch. Not thread-safe. */
public final class PatchablePaths {
    /** Tools' leavings. Names that are also used for sources, such as build and target, are left to .gitignore. */
    public static final List<String> JUNK = List.of(
            ".git",
            "__pycache__/",
            "*.pyc",
            ".pytest_cache/",
            ".mypy_cache/",
            ".ruff_cache/",
            ".tox/",
            ".venv/",
            "*.egg-info/",
            "node_modules/",
            ".gradle/",
            ".DS_Store");

    /** A folder of such a name beside one of these files is a build's, and not worth a warning when it is dropped. */
    private static final Map<String, List<String>> BUILD_FOLDERS = Map.of(
            "target", List.of("pom.xml", "Cargo.toml", "build.sbt"),
            "build", List.of("build.gradle", "build.gradle.kts"));

    private record Folder(IgnoreRules rules, boolean ignored, boolean junk) {}

    private final PathPatterns allowed;
    private final Tree given;
    private final Tree repository;
    private final IgnoreRules junk =
            IgnoreRules.none().with("", String.join("\n", JUNK).getBytes(UTF_8));
    private final Map<String, Folder> folders = new HashMap<>();
    private @Nullable RulesAbove above;

    public PatchablePaths(RunRequest request) {
        this.allowed = new PathPatterns(request.allowedPaths().patterns());
        this.given = request.tree();
        this.repository = request.repository();
    }

    /** Returns whether no file below the folder could have a valid path, so that entering it is pointless. */
    static boolean isTooDeep(String folder) {
        return folder.length() >= PathRules.MAX_PATH_BYTES
                || folder.chars().filter(c -> c == '/').count() + 1 >= PathRules.MAX_DEPTH;
    }

    /** Returns whether what is written at this path enters the patch. */
    public boolean keeps(String path) {
        return namesExactly(path) || (allows(path) && (given.find(path).isPresent() || !isIgnored(path, false)));
    }

    boolean namesExactly(String path) {
        return allowed.allowsByName(path);
    }

    boolean allows(String path) {
        return allowed.allows(path);
    }

    boolean mayKeepBelow(String folder) {
        return allowed.namesFileBelow(folder)
                || (allowed.mayAllowBelow(folder) && !folder(folder).ignored());
    }

    boolean isIgnored(String path, boolean isFolder) {
        Folder parent = folder(Entry.parentOf(path));
        return parent.ignored()
                || isListedAsJunk(path, isFolder)
                || parent.rules().ignores(above().fromRoot(path), isFolder);
    }

    /** Returns whether tools are known to leave this, so that nobody needs to hear that it was dropped. */
    boolean isJunk(String path, boolean isFolder) {
        Folder folder = folder(isFolder ? path : Entry.parentOf(path));
        return folder.junk() || isListedAsJunk(path, isFolder);
    }

    /** A folder that holds files of the request, such as a committed node_modules, is the project's own. */
    private boolean isListedAsJunk(String path, boolean isFolder) {
        return junk.ignores(path, isFolder) && (!isFolder || given.below(path).isEmpty());
    }

    /** Read at first use, where rules that are too complex are reported. */
    private RulesAbove above() {
        if (above == null) {
            above = RulesAbove.of(repository);
        }
        return above;
    }

    /** The rules are the request's, so the agent cannot hide or reveal a file by editing a .gitignore. */
    private Folder folder(String path) {
        Folder known = folders.get(path);
        if (known == null) {
            known = path.isEmpty() ? new Folder(rules("", above().rules()), false, false) : subfolder(path);
            folders.put(path, known);
        }
        return known;
    }

    private Folder subfolder(String path) {
        Folder parent = folder(Entry.parentOf(path));
        return new Folder(
                rules(path, parent.rules()),
                isIgnored(path, true),
                parent.junk() || isListedAsJunk(path, true) || isBuildFolder(path));
    }

    private boolean isBuildFolder(String path) {
        String name = Entry.nameOf(path);
        String beside = path.substring(0, path.length() - name.length());
        return BUILD_FOLDERS.getOrDefault(name, List.of()).stream()
                .anyMatch(buildFile -> given.find(beside + buildFile).isPresent());
    }

    private IgnoreRules rules(String folder, IgnoreRules outer) {
        return given.find(folder.isEmpty() ? IgnoreRules.FILE_NAME : folder + "/" + IgnoreRules.FILE_NAME)
                .map(file -> outer.with(above().fromRoot(folder), file.content().toBytes()))
                .orElse(outer);
    }
}
