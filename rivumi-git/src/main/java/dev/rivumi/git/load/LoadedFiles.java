package dev.rivumi.git.load;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Tree;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** The files that were taken, and sentences that name what was left out unasked. */
record LoadedFiles(Tree files, List<String> warnings) {
    private static final int MAX_NAMED = 20;

    /** Adds a warning that names the paths, if there are any. */
    LoadedFiles leftOut(String what, Collection<String> paths, String remedy) {
        return paths.isEmpty()
                ? this
                : warn(what + " were left out: "
                        + Texts.quoteSome(paths.stream().sorted().toList(), MAX_NAMED) + ". " + remedy);
    }

    LoadedFiles warn(String warning) {
        return new LoadedFiles(
                files, Stream.concat(warnings.stream(), Stream.of(warning)).toList());
    }
}
