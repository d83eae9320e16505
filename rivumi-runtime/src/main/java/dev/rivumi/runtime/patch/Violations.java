package dev.rivumi.runtime.patch;

import dev.rivumi.core.internal.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The reasons why a run's changes are not allowed. The first few are spelled out. */
final class Violations {
    static final String IF_OUTPUT = " If it is build output, add it to .gitignore.";

    private static final int MOST_SHOWN = 5;

    private final List<String> shown = new ArrayList<>();
    private final Set<String> paths = new TreeSet<>();
    private int count;

    void add(String path, String whatIsWrong) {
        paths.add(path);
        add(Texts.quote(path) + " " + whatIsWrong);
    }

    void add(String sentences) {
        if (count++ < MOST_SHOWN) {
            shown.add(Texts.escape(Texts.shorten(sentences, 1_000), false));
        }
    }

    List<String> paths() {
        return List.copyOf(paths);
    }

    Optional<String> message() {
        String more = count > MOST_SHOWN ? " And " + (count - MOST_SHOWN) + " more." : "";
        return count == 0 ? Optional.empty() : Optional.of(String.join(" ", shown) + more);
    }
}
