package dev.rivumi.request;

import dev.rivumi.core.internal.Texts;
import java.util.List;
import java.util.stream.Stream;

/** The bounds on a request's warnings, which end up on terminals and in logs. */
final class WarningBounds {
    static final int MAX_COUNT = 1_000;
    static final int MAX_LENGTH = 8_192;

    private WarningBounds() {}

    static boolean isValid(String warning) {
        return Texts.isPlain(warning, MAX_LENGTH);
    }

    /** Brings a loader's warnings within the bounds. Its caller could do nothing about a refusal. */
    static List<String> fit(List<String> warnings) {
        int kept = warnings.size() <= MAX_COUNT ? warnings.size() : MAX_COUNT - 1;
        Stream<String> rest = kept == warnings.size()
                ? Stream.of()
                : Stream.of("There are " + Texts.number(warnings.size() - kept) + " more warnings.");
        return Stream.concat(warnings.stream().limit(kept).map(WarningBounds::fit), rest)
                .toList();
    }

    private static String fit(String warning) {
        return isValid(warning) ? warning : Texts.shorten(Texts.escape(warning, false), MAX_LENGTH / 2);
    }
}
