package dev.rivumi.runtime.setup;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.runtime.archive.Archive;
import dev.rivumi.runtime.archive.Entry;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxFile;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Puts a set-up's result beside a tree of files. The tree always wins: the result can neither replace one of its files
 * nor put a link in the way of one, and it brings no {@code .git}.
 */
public final class Overlay {
    private static final String PREFIX = Sandbox.WORKSPACE + "/";
    private static final int MAX_ROOTS = 20_000;

    private final Set<String> files = new HashSet<>(Set.of(".git"));
    private final Set<String> folders = new HashSet<>(Set.of(""));

    private Overlay(List<SandboxFile> tree) {
        for (SandboxFile file : tree) {
            files.add(file.path());
            String folder = parent(file.path());
            while (folders.add(folder)) {
                folder = parent(folder);
            }
        }
    }

    /** Returns the topmost of the files and folders that it added to the workspace. */
    public static Set<String> apply(Archive result, List<SandboxFile> tree, Sandbox sandbox) {
        Overlay overlay = new Overlay(tree);
        Set<String> roots = result.entries()
                .map(Entry::path)
                .filter(path -> path.startsWith(PREFIX))
                .map(path -> path.substring(PREFIX.length()))
                .filter(path -> overlay.isFree(path) && overlay.folders.contains(parent(path)))
                .limit(MAX_ROOTS + 1)
                .collect(Collectors.toSet());
        if (roots.size() > MAX_ROOTS) {
            throw new SandboxException(
                    SandboxException.Kind.LIMIT_EXCEEDED,
                    "It put more than " + Texts.number(MAX_ROOTS) + " entries among the request's files.");
        }
        result.unpack(
                sandbox,
                entry -> !entry.path().startsWith(PREFIX)
                        || overlay.isFree(entry.path().substring(PREFIX.length())));
        return roots;
    }

    private boolean isFree(String path) {
        for (String at = path; !at.isEmpty(); at = parent(at)) {
            if (files.contains(at)) {
                return false;
            }
        }
        return !folders.contains(path);
    }

    private static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }
}
