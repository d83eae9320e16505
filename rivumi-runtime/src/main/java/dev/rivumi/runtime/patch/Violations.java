package dev.rivumi.runtime.patch;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.sandbox.SandboxException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The reasons why a run's changes are not allowed. The first few are spelled out. */
final class Violations {
    private static final int MOST_SHOWN = 5;
    private static final Set<SandboxException.Kind> CAUSED_BY_FILES = EnumSet.of(
            SandboxException.Kind.LIMIT_EXCEEDED, SandboxException.Kind.BAD_PATH, SandboxException.Kind.NOT_FOUND);

    private final List<String> shown = new ArrayList<>();
    private int count;

    /** Tells what the agent left behind from a failure of the backend, which is not this package's to judge. */
    static void rethrowUnlessCausedByFiles(SandboxException failure) {
        if (!CAUSED_BY_FILES.contains(failure.kind())) {
            throw failure;
        }
    }

    void add(String path, String whatIsWrong) {
        add(Texts.quote(path) + " " + whatIsWrong);
    }

    void add(String sentences) {
        if (count++ < MOST_SHOWN) {
            shown.add(Texts.escape(Texts.shorten(sentences, 1_000), false));
        }
    }

    Optional<String> message() {
        String more = count > MOST_SHOWN ? " And " + (count - MOST_SHOWN) + " more." : "";
        return count == 0 ? Optional.empty() : Optional.of(String.join(" ", shown) + more);
    }
}
