package dev.rivumi.git.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.git.ignore.IgnoreRules;
import java.util.List;

/** The rules given to {@code ignore(...)}, about paths from the loaded folder. Thread-safe. */
final class CallerRules {
    private final List<String> lines;
    private final IgnoreRules rules;

    CallerRules(List<String> lines) {
        this.lines = lines;
        this.rules = IgnoreRules.none().with("", String.join("\n", lines).getBytes(UTF_8));
    }

    boolean leaveOut(String path, boolean isFolder) {
        return rules.ignores(path, isFolder);
    }

    /** Returns whether the caller asked for this very file. A wildcard could take in a key by accident. */
    boolean insistOn(String path) {
        return lines.contains("!" + path) || lines.contains("!/" + path);
    }
}
