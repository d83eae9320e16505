package dev.rivumi.runtime.patch;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.sandbox.FileInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells the copy of a file that a build or an installer left from the file itself, moved. */
final class BuildCopies {
    private static final Pattern TOOLS_OWN_FOLDER = Pattern.compile("(^|/)("
            + "target/((test-)?classes|generated-[^/]*|maven-[^/]*|[^/]*-reports|site|scala-[^/]*|debug|release)"
            + "|build/(classes|resources|generated|intermediates|tmp|reports|lib(\\.[^/]*)?|bdist[^/]*)"
            + "|out/(production|test)|bin/(main|test|Debug|Release)|obj/(Debug|Release)"
            + "|site-packages|node_modules/\\.[^/]*|\\.git|\\.gradle|\\.tox)/");
    private static final Pattern NPM_PACKAGE = Pattern.compile("(^|.*/)node_modules/(@[^/]*/)?[^/]*/");
    private static final Pattern DIST = Pattern.compile("(^|.*/)dist/");
    /** Whoever makes a new Python package copies this too. */
    private static final String PACKAGE_MARKER = "__init__.py";

    private final Tree patched;
    private final Map<String, Long> droppedSizes = new HashMap<>();
    private final Map<List<String>, Boolean> mirrors = new HashMap<>();

    BuildCopies(Tree patched, List<FileInfo> dropped) {
        this.patched = patched;
        dropped.forEach(file -> droppedSizes.put(file.path(), file.size()));
    }

    /** Returns whether only a tool writes at this path, or in this folder if it ends in a slash. */
    static boolean isToolsOwn(String path) {
        return TOOLS_OWN_FOLDER.matcher(path).find();
    }

    /** Returns whether a tool put this file where it is, whatever it is a copy of. */
    boolean isInstalled(String path) {
        Matcher npmPackage = NPM_PACKAGE.matcher(path);
        Matcher dist = DIST.matcher(path);
        return isToolsOwn(path)
                || (npmPackage.lookingAt() && droppedSizes.containsKey(npmPackage.group() + "package.json"))
                || (dist.lookingAt()
                        && patched.find(dist.group(1) + "package.json").isPresent());
    }

    /** Returns whether most of the original's neighbours that are still in the project were copied the same way. */
    boolean cameWithNeighbours(String original, String copy) {
        String from = Entry.parentOf(original);
        String to = Entry.parentOf(copy);
        String name = Entry.nameOf(original);
        String extension = name.substring(Math.max(0, name.lastIndexOf('.')));
        while (!isMirrored(from, to, extension) && !isMirrored(from, to, "")) {
            if (from.isEmpty() || to.isEmpty() || !Entry.nameOf(from).equals(Entry.nameOf(to))) {
                return false;
            }
            from = Entry.parentOf(from);
            to = Entry.parentOf(to);
        }
        return true;
    }

    /** A build copies a whole folder, or the files of one kind. An agent that moves a file may copy a few along. */
    private boolean isMirrored(String from, String to, String ending) {
        return mirrors.computeIfAbsent(List.of(from, to, ending), unused -> {
            int skipped = from.isEmpty() ? 0 : from.length() + 1;
            String prefix = to.isEmpty() ? "" : to + "/";
            int lead = 0;
            for (Entry neighbour : patched.below(from)) {
                String path = neighbour.path();
                if (neighbour.size() > 0
                        && path.endsWith(ending)
                        && !Entry.nameOf(path).equals(PACKAGE_MARKER)) {
                    lead += droppedSizes.getOrDefault(prefix + path.substring(skipped), -1L) == neighbour.size()
                            ? 1
                            : -1;
                }
            }
            return lead > 0;
        });
    }
}
