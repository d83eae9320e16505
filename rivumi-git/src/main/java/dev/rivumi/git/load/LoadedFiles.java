package dev.rivumi.git.load;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Tree;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** The files that were taken, and sentences that name what was left out unasked. */
record LoadedFiles(Tree files, List<String> warnings) {
    private static final int MAX_NAMED = 20;

    /** Returns one warning that names the paths, or none if there are none. */
    static List<String> leftOut(String what, Collection<String> paths, String remedy) {
        if (paths.isEmpty()) {
            return List.of();
        }
        String named =
                paths.stream().sorted().limit(MAX_NAMED).map(Texts::quote).collect(Collectors.joining(", "));
        String rest = paths.size() > MAX_NAMED ? " and " + Texts.number(paths.size() - MAX_NAMED) + " more" : "";
        return List.of(what + " were left out: " + named + rest + ". " + remedy);
    }
}
